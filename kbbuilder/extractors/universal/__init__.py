"""Universal schema: one space for pairs of entities, textual patterns and relations, in which facts can be inferred."""

from kbbuilder.extractors.universal.extractor import UniversalExtractor
from kbbuilder.extractors.universal.learner import learn

__all__ = ["UniversalExtractor", "learn"]
