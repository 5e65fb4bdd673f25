"""`grader mark`: a web app on this machine, for marking a results folder."""
