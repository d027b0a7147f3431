"""Trains and evaluates the extractors, and the weights of their votes."""
