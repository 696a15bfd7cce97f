"""Whether a source supports a claim. Only a figure can veto; all else is weighed in a fitted score."""
