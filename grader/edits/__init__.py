"""Small edits of a student's code, in any language. Nothing here runs any of it."""
