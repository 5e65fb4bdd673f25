"""Results as people and platforms read them. Import the module for the format that you want."""
