"""Moves data in and out: import, export, the report, dump and load."""
