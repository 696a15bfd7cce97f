"""The outline of each kind of result."""
