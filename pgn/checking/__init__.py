"""Holding a summary against its article."""
