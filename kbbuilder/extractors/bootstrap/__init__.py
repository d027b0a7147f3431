"""Bootstrapping: pairs find patterns, and patterns find pairs, until a round adds nothing."""

from kbbuilder.extractors.bootstrap.extractor import BootstrapExtractor
from kbbuilder.extractors.bootstrap.learner import learn

__all__ = ["BootstrapExtractor", "learn"]
