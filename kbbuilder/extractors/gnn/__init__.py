"""A graph neural network that reads each arc with its neighbourhood, and infers facts along paths of two arcs."""

from kbbuilder.extractors.gnn.extractor import GnnExtractor
from kbbuilder.extractors.gnn.learner import learn

__all__ = ["GnnExtractor", "learn"]
