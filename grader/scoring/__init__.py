"""From a hand-in and an assignment's frozen cases to scores and feedback."""
