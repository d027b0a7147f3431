"""Reads the graph and changes nothing: facts, explanations, search, entity look-up, the multigraph and Browser."""
