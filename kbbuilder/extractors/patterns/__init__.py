"""Patterns: phrases with two slots, matched on their words and on their structure."""

from kbbuilder.extractors.patterns.extractor import PatternExtractor

__all__ = ["PatternExtractor"]
