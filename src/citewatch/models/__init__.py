"""Frozen records that pass between the steps, into the store and out in reports."""
