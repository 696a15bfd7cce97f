"""Figures, dates, units and arithmetic: what code can check without judging language."""
