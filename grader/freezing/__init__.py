"""Drawing an assignment's cases once, with the answers of its reference and known mistakes."""
