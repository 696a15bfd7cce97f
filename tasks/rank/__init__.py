"""Ordering passages by how well they answer a question: BM25, then a cross-encoder."""
