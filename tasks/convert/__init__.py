"""Bytes to a document: route by type, read, clean, join and split."""
