"""Finds relations with no labels, by clustering arcs on their sentences and their neighbourhoods.

`space`, `transport` and `clustering` load scipy and scikit-learn, so import them only when about to discover.
"""
