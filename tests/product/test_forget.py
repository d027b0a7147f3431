"""A reviewed sentence outlives its document, until `remove --forget`."""

import pytest

from tests.jobs import write_table

SECRET, OTHER = "Ingrid Solberg was born in Trondheim.", "Priya Raman lives in Turin."


@pytest.fixture
def everything(cypher):
    return lambda: repr(cypher("MATCH (n) RETURN properties(n) UNION MATCH ()-[n]->() RETURN properties(n)"))


@pytest.fixture
def reviewed(kb, tmp_path):
    write_table(tmp_path / "docs" / "private.csv", [("a", SECRET), ("empty", "")])
    (tmp_path / "docs" / "public.txt").write_text(OTHER)
    kb.build(tmp_path / "docs")
    for relation in ("born_in", "lives_in"):
        kb.review(relation, audit=True).answer("accept")
    return tmp_path / "docs" / "private.csv"


@pytest.mark.parametrize("earlier", [None, "remove", "sync"])
def test_forget_erases_every_trace_also_after_a_removal(kb, cli, reviewed, everything, earlier):
    if earlier == "remove":
        assert "Would keep 1 reviewed sentence" in cli("remove", "--dry-run", reviewed).stdout
        assert "--forget" in cli("remove", reviewed).stderr
    elif earlier == "sync":
        reviewed.unlink()
        assert "remove --forget" in cli("ingest", "--sync", reviewed.parent).stderr
    assert "Would erase 1 reviewed sentence" in cli("remove", "--forget", "--dry-run", reviewed).stdout
    assert SECRET in everything() and "private.csv" in everything()
    (kb.folder / "evaluation.json").write_text(SECRET)
    assert "Erased 1 reviewed sentence" in cli("remove", "--forget", reviewed).stderr
    assert not any(word in everything() for word in ("Solberg", "Trondheim", "private"))
    assert not (kb.folder / "evaluation.json").exists()
    assert [fact.confidence for fact in kb.facts()] == [1]
    assert "nothing is left" in cli("remove", "--forget", reviewed, status=1).stderr


def test_a_verdict_without_marks_is_found_by_its_documents_id(kb, reviewed, cypher, everything):
    kb.remove(reviewed.parent)
    cypher("MATCH (n:KbVerdict) REMOVE n.outlived")
    kb.remove(reviewed.parent, forget=True)
    assert (SECRET in everything(), OTHER in everything()) == (True, False)
    kb.remove("a", forget=True)
    assert SECRET not in everything()


def test_a_verdict_stays_while_another_document_has_its_sentence(kb, cli, add, reviewed):
    add(extract=False, copy=SECRET)
    assert "Kept 1 reviewed sentence that copy also holds" in cli("remove", "--forget", reviewed).stderr
    kb.extract()
    assert [fact.confidence for fact in kb.facts(relation="born_in")] == [1]


@pytest.fixture
def outranked(kb, tmp_path):
    """A file whose text was reviewed, and one that has since won its URL."""
    files = tmp_path / "a.csv", tmp_path / "b.csv"
    for file, text, relation in zip(files, (SECRET, OTHER), ("born_in", "lives_in"), strict=True):
        file.write_text(f"url,text\nhttps://example.org/x,{text}\n")
        kb.build(file)
        kb.review(relation, audit=True).answer("accept")
    return files


@pytest.fixture
def quoted(cypher):
    return lambda: {row["text"] for row in cypher("MATCH (n:KbVerdict) RETURN n.sentence AS text")}


@pytest.mark.parametrize("is_removed_first", [False, True])
def test_forget_erases_the_answers_on_an_outranked_text(kb, outranked, quoted, is_removed_first):
    if is_removed_first:
        kb.remove(outranked[0])
    assert quoted() == {SECRET, OTHER}
    kb.remove(outranked[0], forget=True)
    assert quoted() == {OTHER}


def test_forget_spares_the_answers_on_the_text_that_a_url_falls_back_on(kb, outranked, quoted):
    kb.remove(outranked[1], forget=True)
    assert quoted() == {SECRET}


def test_forget_names_what_it_leaves(kb, cli, reviewed):
    renaming = kb.rename_entity("Trondheim", "Nidaros")
    (kb.folder / "models" / "bootstrap" / "earlier").mkdir(parents=True)
    said = cli("remove", "--forget", reviewed).stderr
    assert all(words in said for words in (renaming.kb_id, "Trained models", "dumps", "db compact"))
