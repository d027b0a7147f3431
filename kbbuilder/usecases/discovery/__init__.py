"""Finds relations that nobody has declared, and declares them."""
