"""Uploads that grade one hand-in on a platform. They hold the answers, so they are for staff."""
