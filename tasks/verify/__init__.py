"""The steps that make claims and audits of what `judge.support` finds."""
