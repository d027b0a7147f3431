import json

import pytest
import spacy

from kbbuilder.records import Document

BILINGUAL = (
    "Halvex Systems is based in Leeds.\n\nLa empresa tiene su sede en Madrid y fue fundada por Mara Tolland en el año "
    "2011. Sus productos se venden en toda Europa."
)
GERMAN = "Jane Roe wohnt nicht in Oslo, denn sie hat Bergen noch niemals verlassen."


def test_a_bilingual_document_is_stored_and_its_unread_part_is_named(kb, cli, triples, configure, tmp_path):
    (file := tmp_path / "both.txt").write_text(BILINGUAL, "utf-8")
    predicted = cli("predict", file, "--json", status=3)
    assert [json.loads(line)["relation"] for line in predicted.stdout.splitlines()] == ["headquartered_in"]
    built, unchanged = (cli("build", file, status=3) for _ in range(2))
    configure("[text]\ncoreference = false")
    parsed_again = cli("extract", status=3)
    assert all(
        "La empresa" in each.stderr and '"es"' in each.stderr for each in (predicted, built, unchanged, parsed_again)
    )
    assert triples() == {("Halvex Systems", "headquartered_in", "Leeds")}
    assert not kb.search("Tolland").entities


def test_a_document_that_is_wholly_in_another_language_is_not_stored(kb):
    report = kb.ingest_documents([Document.of_record("test", "one", GERMAN)])
    assert report.added == 0 and ['"de"' in each.reason for each in report.refused] == [True]


@pytest.fixture
def german(pipeline, configure, tmp_path):
    """The English pipeline's weights, in a pipeline that says it is German."""
    folder = tmp_path / "pipeline"
    spacy.load(pipeline, exclude=["lemmatizer", "attribute_ruler"]).to_disk(folder)
    for name, old in (("meta.json", '"lang":"en"'), ("config.cfg", 'lang = "en"')):
        text = (folder / name).read_text("utf-8")
        (folder / name).write_text(text.replace(old, old.replace('"en"', '"de"')), "utf-8")
    configure(
        f"[text]\npipeline = {json.dumps(str(folder))}\n"
        '[relations.lives_in]\npatterns = ["{head} wohnt ... in {tail}"]\nhead = []\ntail = []'
    )


def test_another_languages_pipeline_builds_arcs_and_only_the_facts_that_people_gave(
    cli, cypher, triples, german, tmp_path
):
    (file := tmp_path / "denial.txt").write_text(GERMAN, "utf-8")
    for command in ("predict", "build"):
        result = cli(command, file, status=3)
        assert "only in English" in result.stderr and "lives_in" not in result.stdout
    assert any("lives_in" in str(row) for row in cypher("MATCH ()-[arc:ARC]->() RETURN arc.votes"))
    assert not triples()
    (known := tmp_path / "known.csv").write_text("head,relation,tail\nJane Roe,lives_in,Bergen\n", "utf-8")
    cli("import", known)
    assert triples() == {("Jane Roe", "lives_in", "Bergen")}
