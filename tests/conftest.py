import msgspec
import pytest
from hypothesis import settings

from kbbuilder.config import ServerSettings, TextSettings
from kbbuilder.records import Document

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def pipeline():
    from kbbuilder.server import spacy_pipeline

    return spacy_pipeline(TextSettings().pipeline, ServerSettings())


@pytest.fixture(scope="session")
def analyser(pipeline):
    from kbbuilder.text import Analyser

    return Analyser(TextSettings(), pipeline)


@pytest.fixture(scope="session")
def parse(analyser):
    def parse(text, **fields):
        return analyser.analyse([msgspec.structs.replace(Document.of_text(text), **fields)])[0]

    return parse
