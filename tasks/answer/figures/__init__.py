"""Answering with one figure of a table: the row that the question names, in the column of its period."""
