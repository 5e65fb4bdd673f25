"""Can the checks be trusted? Right answers, empty ones and wrong ones are graded to find out."""
