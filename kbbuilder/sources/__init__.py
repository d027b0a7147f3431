"""Files in, records out. No format's library is imported until a file of that format is read."""

from kbbuilder.sources.characters import storable
from kbbuilder.sources.files import FORMATS, source_of
from kbbuilder.sources.knowledge_files import (
    kind_of_import,
    read_answers,
    read_gazetteer,
    read_known_facts,
    read_labelled,
    read_merges,
    read_work,
)
from kbbuilder.sources.metadata import metadata_from
from kbbuilder.sources.options import ReadOptions
from kbbuilder.sources.reading import Listing, read

__all__ = [
    "FORMATS",
    "Listing",
    "ReadOptions",
    "kind_of_import",
    "metadata_from",
    "read",
    "read_answers",
    "read_gazetteer",
    "read_known_facts",
    "read_labelled",
    "read_merges",
    "read_work",
    "source_of",
    "storable",
]
