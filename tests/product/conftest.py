import pytest

from kbbuilder.records import Document


@pytest.fixture
def add(kb):
    """Stores documents given as id=text, and labels them."""

    def add(extract=True, date=None, **texts):
        report = kb.ingest_documents(Document.of_record("test", id, text, date=date) for id, text in texts.items())
        assert not report.refused
        if extract:
            assert not kb.extract().refused
        return report

    return add


@pytest.fixture
def triples(kb):
    def triples(relation=None, **filters):
        return {(fact.head, fact.relation, fact.tail) for fact in kb.facts(relation=relation, **filters)}

    return triples


@pytest.fixture
def configure(kb):
    return lambda text: (kb.folder / "kbbuilder.toml").write_text(text, "utf-8")
