"""The one reader of Word documents, for sources and for texts to check."""
