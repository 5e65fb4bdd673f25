"""Octave: reading .m files, and calling their functions in a persistent octave-cli."""
