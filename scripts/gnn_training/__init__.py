"""Training of the starter GNN."""
