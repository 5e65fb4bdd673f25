"""An assignment as its author wrote it, and its cases once they are frozen."""
