"""Trains the starter: its data, its network, the fitting and the export. scripts/train_starter.py runs it."""
