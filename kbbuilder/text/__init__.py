"""From documents to parsed sentences, mentions and entities. Importing this package does not import spaCy."""

from kbbuilder.text.analyser import Analyser
from kbbuilder.text.language import unread_reason
from kbbuilder.text.linking import likely_duplicates, name_keys
from kbbuilder.text.pipeline_meta import language_of
from kbbuilder.text.training import NerReport, train_ner
from kbbuilder.text.version import analysis_version

__all__ = [
    "Analyser",
    "NerReport",
    "analysis_version",
    "language_of",
    "likely_duplicates",
    "name_keys",
    "train_ner",
    "unread_reason",
]
