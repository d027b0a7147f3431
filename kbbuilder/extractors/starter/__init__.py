"""The starter model: built-in relations with no labels from the user. MODEL_CARD.md says what it learnt from."""

from kbbuilder.extractors.starter.extractor import StarterExtractor

__all__ = ["StarterExtractor"]
