"""From a student's code and an assignment's frozen cases to scores and feedback."""
