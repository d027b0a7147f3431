"""Learning from a template: an NLI model labels a bounded sample, and a linear model learns from its labels."""

from kbbuilder.extractors.entailment.extractor import EntailmentExtractor
from kbbuilder.extractors.entailment.learner import learn

__all__ = ["EntailmentExtractor", "learn"]
