"""Retrieval: from a URL or a file to its bytes, or to a named outcome."""
