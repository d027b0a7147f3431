"""The queries in cypher/browser, the forms in which Browser gets them, and full-text search."""

import html
import io
import json
import re
import zipfile
from unicodedata import normalize

import msgspec
import pytest

from kbbuilder.config import builtin_relations, relationship_type
from kbbuilder.errors import UsageError
from kbbuilder.graph.search import STOP_WORDS
from kbbuilder.graph.transaction import CYPHER
from kbbuilder.server.browser import INPUT, QUERIES, browser_files, browser_query

TEXTS = {
    "bought": "Halden Marine Inc. bought Voltara Batteries Ltd. The yard builds electric ferries.",
    "again": "Voltara Batteries Ltd. is a subsidiary of Halden Marine Inc.",
    "cells": "Voltara Batteries Ltd. bought Kestrel Cells Ltd.",
    "ceo": "Priya Raman is the CEO of Halden Marine Inc.",
    "rival": "Tomas Lindqvist is the CEO of Halden Marine Inc.",
    "former": "Anders Solberg formerly worked for Halden Marine Inc.",
    "supplier": "Nordlys Steel Ltd. ships plate to Kestrel Cells Ltd.",
}
SUPPLIES = '[relations.supplies]\npatterns = ["{head} ships plate to {tail}"]'
USERS_OWN = """
MATCH (ours:Entity) WHERE ours.name STARTS WITH 'Halden'
CREATE (:Entity {name: 'Halden Marine', documents: 99})-[:OWNED_BY {confidence: 1, former: false}]->(ours)
CREATE (:Document {id: 'theirs', text: 'Halden Marine builds electric ferries.'})
"""


@pytest.fixture
def ask(cypher):
    """Runs a query as it is shipped or, as a person would, with other text between the quotes of its first line."""
    asked = set()

    def ask(name, *values):
        asked.add(name)
        typed = iter(values)
        return cypher(
            INPUT.sub(lambda given: f"{json.dumps(next(typed, given[1]))} AS {given[2]}", browser_query(name))
        )

    ask.asked = asked
    return ask


def words(path):
    """A drawn fact or path, by the first word of each name."""
    return " ".join(step if isinstance(step, str) else step["name"].split()[0] for step in path)


def drawn(rows):
    return {words([row["head"], row["fact"][1], row["tail"]]) for row in rows}


def test_every_query_answers_its_question(kb, add, ask, cypher, configure):
    add(**TEXTS)
    cypher(USERS_OWN)
    halden = {"Voltara OWNED_BY Halden", "Halden HAS_CEO Priya", "Halden HAS_CEO Tomas"}
    best = drawn(ask("best_facts"))
    assert best >= halden | {"Kestrel OWNED_BY Voltara"}
    assert drawn(ask("facts_about")) == {fact for fact in best if "Halden" in fact}
    assert not any("Anders" in fact for fact in best)
    [entity] = kb.search_entities("Halden")
    assert ask("facts_about", entity.kb_id) == ask("facts_about", 'halden" \\') == ask("facts_about")
    assert ask("facts_about", "Nobody") == ask("facts_about", "") == []

    listed = [(fact.head, fact.relation, fact.tail) for fact in kb.timeline("Halden Marine")]
    for name in ("timeline", "facts_as_of"):
        assert [(row["head"], row["relation"], row["tail"]) for row in ask(name)] == listed

    rows = ask("evidence")
    [explained] = kb.explain("Voltara Batteries", "owned_by", "Halden Marine")
    assert [(row["document"], row["sentence"]) for row in rows] == [(g.document, g.sentence) for g in explained.grounds]
    assert [row["votes"] for row in rows] == [[f"{v.extractor} {v.score}" for v in g.votes] for g in explained.grounds]
    assert ask("evidence", "Halden Marine", "owned_by", "Voltara Batteries") == rows

    chain = {"Kestrel OWNED_BY Voltara", "Voltara OWNED_BY Halden"}
    assert drawn(ask("ownership")) == drawn(ask("ownership", "Kestrel")) == chain
    assert [words(row["path"]) for row in ask("path")] == ["Anders WORKS_FOR Halden OWNED_BY Voltara"]
    assert ask("path", "Nordlys", "Halden") == ask("path", "Halden", "Halden") == []
    assert {(row["relation"], row["tail"], row["document"]) for row in ask("conflicts")} == {
        ("has_ceo", "Priya Raman", "ceo"),
        ("has_ceo", "Tomas Lindqvist", "rival"),
    }

    assert [(row["id"], "electric ferries" in row["found"]) for row in ask("search")] == [("bought", True)]
    assert {row["id"] for row in ask("search", "halden") if row["kind"] != "document"} == {entity.kb_id}

    doubts = [
        json.dumps({"extractor": name, "relation": "owned_by", "score": 0.06, "version": "1", **way}, separators=",:")
        for name, way in (("doubter", {"inverse": True}), ("backwards", {}))
    ]
    cypher("MATCH ()-[a:ARC {document: 'cells'}]->() SET a.votes = a.votes + $doubts", doubts=doubts)
    [row] = [row for row in ask("disagreements") if row["document"] == "cells"]
    assert (row["head"][:7], row["relation"]) == ("Kestrel", "owned_by")
    assert [vote for vote in row["votes"] if vote.endswith("0.06")] == ["doubter 0.06"]

    configure(SUPPLIES)
    kb.extract()
    assert drawn(ask("facts_about", "Nordlys")) == {"Nordlys SUPPLIES Kestrel"}
    assert [words(row["path"]) for row in ask("path", "Nordlys", "Voltara")] == [
        "Nordlys SUPPLIES Kestrel OWNED_BY Voltara"
    ]
    kb.extract()
    [row] = ask("last_run_changes")
    assert (row["command"], row["change"], row["head"][:7], row["tail"][:7]) == (
        "extract",
        "gained",
        "Nordlys",
        "Kestrel",
    )
    assert ask.asked == set(QUERIES)


def test_the_guide_and_the_favourites_hold_every_query():
    shipped = {file.name.removesuffix(".cypher") for file in CYPHER.joinpath("browser").iterdir()}
    assert shipped == {*QUERIES, "guide.html", "style.grass"}
    files = browser_files()
    runnable = re.findall(r"<pre[^>]*runnable[^>]*>(.*?)</pre>", files["guide.html"].decode(), re.DOTALL)
    with zipfile.ZipFile(io.BytesIO(files["queries.zip"])) as favourites:
        for name, shown in zip(QUERIES, runnable, strict=True):
            text = browser_query(name)
            assert favourites.read(f"kbbuilder/{name}.cypher").decode() == text
            title, _, body = html.unescape(re.sub("<[^>]*>", "", shown)).partition("\n")
            assert text.startswith(title)
            assert re.fullmatch(r"(//.*\n)+", text.removesuffix(body))
    assert not set("%&#") & set(browser_query("best_facts")), "Browser decodes the first query's link twice"


def test_the_queries_that_list_the_built_in_types_list_them_all():
    types = {relationship_type(name) for name in builtin_relations()}
    for name, lists in (("facts_about", 1), ("path", 2)):
        listed = [word for word in re.findall(r"\w+", browser_query(name)) if word in types]
        assert sorted(listed) == sorted([*types] * lists)


def test_save_writes_the_files_and_overwrites_nothing(cli, tmp_path):
    folder = tmp_path / "new" / "browser"
    for _ in range(2):
        cli("browse", "--save", folder)
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == browser_files()
    (folder / "style.grass").write_text("mine")
    assert "style.grass exists" in cli("browse", "--save", folder, status=2).stderr
    assert (folder / "style.grass").read_text() == "mine"


SEARCHED = {
    "one": "Zoë Halvorsen lives in Tromsø. Nothing more was said of the ferries.\n"
    "AT&T’s 3.5-km cable\nruns under the bay.",
    "two": "Zoë Halvorsen lives in Tromsø. The bay froze. A cable broke.",
}


@pytest.mark.parametrize("stored_as", ["NFC", "NFD"])
def test_search_ignores_case_accents_and_normal_form(kb, add, stored_as):
    spellings = {
        "İstanbul": ["istanbul", "ISTANBUL"],
        "Müller": ["muller", "MÜLLER"],
        "Großmann": ["grossmann", "GROẞMANN"],
        "Strasser": ["Straßer"],
        "Nguyễn": ["nguyen"],
        "Þórsson": ["þórsson"],
        "Οδυσσέας": ["ΟΔΥΣΣΕΑΣ", "οδυσσεας"],
        "Ёлкин": ["елкин"],
        "Saint-Étienne": ["saint-etienne", "etienne"],
    }
    texts = {word: normalize(stored_as, f"Jane Roe met {word} in Leeds.") for word in spellings}
    add(extract=False, **texts)
    for word, others in spellings.items():
        for typed in (word, normalize("NFD", word), *others):
            assert [each.document for each in kb.search(typed).sentences] == [word], typed
    for start, name in {"Müll": "Müller", "Mu\u0308ll": "Müller", "İstan": "Istanbul", "groß": "Großmann"}.items():
        assert [each.name for each in kb.search(start).entities] == [name], start
    assert kb.search(" ".join(["müller"] * 100)).sentences


def test_search_finds_names_and_sentences_by_their_words(kb, add, cli, cypher):
    add(extract=False, **SEARCHED)

    def found(text, limit=20):
        result = kb.search(text, limit)
        assert all(SEARCHED[each.document][each.start : each.end] == each.sentence for each in result.sentences)
        return [each.name for each in result.entities], [each.sentence.split()[0] for each in result.sentences]

    assert found("tromso ZOE") == ([], ["Zoë"]), "a copy of a sentence is shown once"
    assert found("Halvorsen") == (["Zoë Halvorsen"], ["Zoë"])
    assert found("halv") == (["Zoë Halvorsen"], [])
    assert found("of the ferries") == ([], ["Nothing"])
    assert found("bay cable")[1] == found("at&t 3.5-km")[1] == ["AT&T’s"]
    assert len(found("cable")[1]) == 2 * len(found("cable", 1)[1]) == 2
    for text in (
        '"ferries',
        "ferries*",
        "(ferries)~",
        "-ferries",
        "ferries\\",
        "+ferries && !",
        "[ferries]^",
        "/ferries/",
    ):
        assert found(text) == ([], ["Nothing"]), text
    for text in ("ferries OR cable", "text:ferries", "ferr?es", "ferr*", "\\u0066erries", "x\0y", "é" * 40_000):
        assert found(text) == ([], []), text
    for text in (" ", "the", "*", "*:*", "word " * 101):
        with pytest.raises(UsageError):
            kb.search(text)
    assert kb.search(" ".join(f"word{number}" for number in range(100))).sentences == ()

    lines = [json.loads(line) for line in cli("search", "Zoë", "Halvorsen", "--json").stdout.splitlines()]
    result = kb.search("Zoë Halvorsen")
    assert lines == json.loads(msgspec.json.encode(result.entities + result.sentences))
    kb.remove("one")
    assert found("ferries") == ([], [])
    assert "No sentence" in cli("search", "ferries").stderr
    listing = "CALL db.index.fulltext.listAvailableAnalyzers() YIELD analyzer, stopwords"
    assert {row["analyzer"]: set(row["stopwords"]) for row in cypher(listing)}["standard-folding"] == STOP_WORDS


def test_the_indexes_leave_the_users_own_data_alone(kb, add, cypher):
    add(extract=False, a=TEXTS["bought"])
    cypher(USERS_OWN)
    cypher("CREATE (:Entity {name: $long, aliases: [1, 2]}), (:Document {text: $long})", long="x" * 100_000)
    cypher("CREATE FULLTEXT INDEX theirs FOR (n:Document) ON EACH [n.text]")
    cypher("DROP INDEX theirs")
    assert [each.document for each in kb.search("electric ferries").sentences] == ["a"]
    assert [each.documents for each in kb.search("Halden Marine").entities] == [1]
