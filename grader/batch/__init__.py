"""Grading a whole class.

`run` reads each hand-in and looks it up in the `result_cache`. What is new goes to a `pool` of
grading processes, on this machine or on each machine of a `cluster`.
"""
