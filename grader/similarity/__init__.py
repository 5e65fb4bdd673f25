"""Which hand-ins may be copies. It is evidence for a person, and no part of any score."""
