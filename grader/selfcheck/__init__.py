"""A student's side of a handout: advice on their work, and the archive to hand in.

It runs on every system, and imports neither Hypothesis nor pytest.
"""
