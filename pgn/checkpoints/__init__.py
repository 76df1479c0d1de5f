"""Saving, finding and loading models, of text and of points alike."""
