"""From documents to parsed sentences, mentions and entities. Importing this package does not import spaCy."""

from kbbuilder.text.analyser import Analyser
from kbbuilder.text.linking import name_keys
from kbbuilder.text.version import analysis_version

__all__ = ["Analyser", "analysis_version", "name_keys"]
