"""Running untrusted code under limits. It knows nothing of languages or points."""
