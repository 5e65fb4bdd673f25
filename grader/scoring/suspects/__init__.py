"""Finding the faulty line: a search for a small edit of the student's code that passes the checks.

It runs once every score is settled, and never sees a hidden check.
"""
