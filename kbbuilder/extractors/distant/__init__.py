"""Distant supervision: learns how a relation is worded from the sentences that mention its known pairs."""

from kbbuilder.extractors.distant.extractor import DistantExtractor
from kbbuilder.extractors.distant.learner import learn

__all__ = ["DistantExtractor", "learn"]
