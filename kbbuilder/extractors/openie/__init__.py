"""Open information extraction: relations named by the sentence's own words. It needs a parse and no model."""

from kbbuilder.extractors.openie.phrases import PHRASES_VERSION, phrases_of
from kbbuilder.extractors.openie.tuples import Extraction, extractions, spelled

__all__ = ["PHRASES_VERSION", "Extraction", "extractions", "phrases_of", "spelled"]
