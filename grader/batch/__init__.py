"""Grading a whole class.

`run` reads each hand-in and looks it up in `kept`. What is new goes to a `pool` of `bench`
processes, on this machine or on each machine of a `cluster`.
"""
