"""A module for each format, with one function: `read(body) -> Content`."""
