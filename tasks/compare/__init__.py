"""A watch run against what the watch knew before."""
