"""A table as people print it, in any format: its columns, headers, sections, title and scale."""
