"""Texts to check. Each module marks a format's links and notes, and leaves the reading to its converter."""
