"""Every extractor by name, and how each trained one learns."""

from collections.abc import Callable, Mapping

from kbbuilder.extractors.learning import Learner
from kbbuilder.extractors.patterns import PatternExtractor
from kbbuilder.extractors.protocol import Context, Extractor

EXTRACTORS: Mapping[str, Callable[[Context], Extractor]] = {
    "patterns": PatternExtractor,
}
LEARNERS: Mapping[str, Learner] = {}
