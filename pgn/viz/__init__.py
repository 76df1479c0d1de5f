"""Showing a trace outside the page."""
