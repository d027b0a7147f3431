"""The shipped graph neural network. It infers facts from what the starter read, and votes against contradicted ones."""

from kbbuilder.extractors.starter_gnn.voting import STARTER_GNN, StarterGnn

__all__ = ["STARTER_GNN", "StarterGnn"]
