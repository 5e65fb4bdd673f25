"""A case is a short script: the steps that a check takes, and the code that carries them out.

`Script` is the side that asks, and `Interpreter` the side that holds the objects. They know nothing
of processes, so they serve a student's worker, the reference and follow-through alike.
"""
