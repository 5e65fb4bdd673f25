"""Plain data: how it crosses between processes, and how two values are compared."""
