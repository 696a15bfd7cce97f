"""Whether a source bears a claim out."""
