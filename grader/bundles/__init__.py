"""What leaves the course: the handout for students, and the uploads for platforms."""
