"""Loaders and scorers for the public data sets."""
