"""Learning from labelled sentences: logistic regression over the words and the path between two mentions."""

from kbbuilder.extractors.supervised.extractor import SupervisedExtractor
from kbbuilder.extractors.supervised.learner import learn

__all__ = ["SupervisedExtractor", "learn"]
