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
from kbbuilder.extractors.registry import EXTRACTORS
from kbbuilder.graph.search import STOP_WORDS
from kbbuilder.graph.transaction import CYPHER
from kbbuilder.records import Vote
from kbbuilder.server.browser import INPUT, QUERIES, browser_files, browser_query

TEXTS = {
    "bought": "Halden Marine Inc. bought Voltara Batteries Ltd. The yard builds electric ferries.",
    "again": "Voltara Batteries Ltd. is a subsidiary of Halden Marine Inc.",
    "cells": "Voltara Batteries Ltd. bought Kestrel Cells Ltd.",
    "ceo": "Priya Raman is the CEO of Halden Marine Inc.",
    "rival": "Tomas Lindqvist is the CEO of Halden Marine Inc.",
    "former": "Anders Solberg formerly worked for Halden Marine Inc.",
    "together": "Vera Quist waved to Priya Raman.",
    "apart": "Vera Quist slept. Priya Raman laughed.",
}
MENTIONS = '[relations.mentions]\npatterns = ["{head} waved to {tail}"]'
USERS_OWN = """
MATCH (ours:Entity) WHERE ours.name STARTS WITH 'Halden'
CREATE (:Entity {name: 'Halden Marine', documents: 99})-[:OWNED_BY {confidence: 1, former: false}]->(ours)
CREATE (:Document {id: 'theirs', text: 'Halden Marine builds electric ferries.'})
"""


@pytest.fixture
def ask(cypher):
    """Runs a query with the inputs that it is shipped with, or with others. As one map, they all share one plan."""
    asked = set()

    def ask(name, *values):
        asked.add(name)
        text, typed = browser_query(name), iter(values)
        inputs = {key: next(typed, own) for own, key in INPUT.findall(text)}
        return cypher(INPUT.sub(r"$inputs.\2 AS \2", text), inputs=inputs)

    ask.asked = asked
    return ask


def chain(rows):
    """The drawn facts, by the first word of each name."""
    return [f"{row['head']['name'].split()[0]} {row['fact'][1]} {row['tail']['name'].split()[0]}" for row in rows]


def drawn(rows):
    return set(chain(rows))


def listed(rows):
    return [tuple(row["fact"].split("\n")[:3]) for row in rows]


def reason(rows):
    """Why there is no answer. Browser would hide it behind a drawing if the row held a node."""
    [row] = rows
    assert [key for key, value in row.items() if value is not None] == ["about"]
    return row["about"].replace("\n", " ")


@pytest.mark.slow
def test_every_query_answers_its_question_or_says_why_not(kb, add, ask, cypher, configure):
    add(**TEXTS)
    cypher(USERS_OWN)
    halden = {"Voltara OWNED_BY Halden", "Halden HAS_CEO Priya", "Halden HAS_CEO Tomas"}
    best = drawn(ask("best_facts"))
    assert best >= halden | {"Kestrel OWNED_BY Voltara"}
    assert drawn(ask("facts_about")) == {fact for fact in best if "Halden" in fact}
    assert not any("Anders" in fact for fact in best)
    [entity] = kb.search_entities("Halden")
    assert ask("facts_about", entity.kb_id) == ask("facts_about", 'halden" \\') == ask("facts_about")
    assert {"sentence": TEXTS["ceo"], "document": "ceo"} in [row["source"] for row in ask("facts_about")]

    for name in ("facts_about", "facts_as_of", "timeline", "evidence", "ownership", "path"):
        assert reason(ask(name, "Nobody")) == "No entity is called “Nobody”.", name
    assert reason(ask("path", "Halden", "Nobody")) == reason(ask("evidence", "Halden", "owned_by", "Nobody"))
    assert reason(ask("facts_about", "")) == "Give a name."
    for name in ("facts_about", "facts_as_of", "timeline", "ownership"):
        assert re.match("Vera Quist has no", reason(ask(name, "Vera Quist"))), name
    assert reason(ask("facts_as_of", "Halden", "2020-13")).startswith("Give the date")

    for name in ("timeline", "facts_as_of"):
        assert listed(ask(name)) == [(fact.head, fact.relation, fact.tail) for fact in kb.timeline("Halden Marine")]

    rows = ask("evidence")
    [explained] = kb.explain("Voltara Batteries", "owned_by", "Halden Marine")
    assert [row["source"] for row in rows] == [
        {"document": g.document, "sentence": g.sentence} for g in explained.grounds
    ]
    assert [row["confidence"].split("\n")[1:] for row in rows] == [
        [f"{vote.extractor} {vote.score}" for vote in ground.votes] for ground in explained.grounds
    ]
    for spelling in ("owned_by", "OWNED_BY", ":OWNED_BY", "owned by"):
        assert ask("evidence", "Halden Marine", spelling, "Voltara Batteries") == rows
    assert all(row in ask("evidence", "Halden", "", "Voltara") for row in rows)
    assert reason(ask("evidence", "Halden", "owns", "Voltara")) == "No fact has the relation “owns”."
    assert reason(ask("evidence", "Halden", "HAS_CEO", "Voltara")).startswith("No sentence joins Halden")

    owners = {"Kestrel OWNED_BY Voltara", "Voltara OWNED_BY Halden", "Kestrel OWNED_BY Halden"}
    assert drawn(ask("ownership")) == drawn(ask("ownership", "Kestrel")) == owners
    assert chain(ask("path")) == ["Anders WORKS_FOR Halden", "Voltara OWNED_BY Halden"]
    assert reason(ask("path", "Halden", "Halden")).startswith("Both names mean Halden")
    assert re.fullmatch("No chain of facts .* No document mentions both.", reason(ask("path", "Vera Quist", "Halden")))
    shared = ask("path", "Vera Quist", "Priya Raman")
    assert all(row["about"].endswith("This document mentions both.") and row["fact"] is None for row in shared)
    assert [row["source"] for row in shared] == [
        {"document": "apart", "title": None},
        {"document": "together", "sentence": TEXTS["together"]},
    ]
    assert {(*fact[1:], row["source"]["document"]) for row in ask("conflicts") for fact in listed([row])} == {
        ("has_ceo", "Priya Raman", "ceo"),
        ("has_ceo", "Tomas Lindqvist", "rival"),
    }

    [row] = ask("search")
    assert row["found"]["document"] == "bought" and "electric ferries" in row["found"]["passage"]
    assert {row["found"]["id"] for row in ask("search", "halden") if row["about"] != "document"} == {entity.kb_id}
    assert reason(ask("search", "zeppelin")) == "Nothing has the words “zeppelin”."

    doubts = [
        json.dumps({"extractor": name, "relation": "owned_by", "score": 0.06, "version": "1", **way}, separators=",:")
        for name, way in (("doubter", {"inverse": True}), ("backwards", {}))
    ]
    cypher("MATCH ()-[a:ARC {document: 'cells'}]->() SET a.votes = a.votes + $doubts", doubts=doubts)
    [row] = [row for row in ask("disagreements") if row["source"]["document"] == "cells"]
    assert re.match("Kestrel.*\nowned_by\n", row["fact"])
    assert [vote for vote in row["confidence"].split("\n") if vote.endswith("0.06")] == ["doubter 0.06"]

    configure(MENTIONS)
    kb.extract()
    assert drawn(ask("facts_about", "Vera Quist")) == {"Vera MENTIONS_FACT Priya"}
    assert chain(ask("path", "Vera Quist", "Halden"))[0] == "Vera MENTIONS_FACT Priya"
    assert ask("evidence", "Vera", "MENTIONS_FACT", "Priya")[0]["source"]["document"] == "together"
    kb.extract()
    [row] = ask("last_run_changes")
    assert (row["run"].split()[0], row["change"]) == ("extract", "gained")
    assert listed([row]) == [("Vera Quist", "mentions", "Priya Raman")]
    assert ask.asked == set(QUERIES)


@pytest.mark.slow
def test_every_query_shows_what_an_inferred_fact_rests_on(add, ask, cypher, monkeypatch):
    class Hunch:
        name, version, reads_neighbours = "hunch", "1", False

        def __init__(self, context):
            pass

        def vote(self, arcs, around):
            return [Vote(arc.kb_id, "owned_by", False, 0.9, inferred=True) for arc in arcs]

    monkeypatch.setitem(EXTRACTORS, "hunch", Hunch)
    sentence = "Voltara Batteries Ltd. thanked Halden Marine Inc."
    add(a=sentence)
    cypher("MATCH (c:KbClaim {believed: true}) SET c.conflict = true")
    for name in set(QUERIES) - {"search", "disagreements"}:
        rows = ask(name, *(("Voltara", "Halden") if name == "path" else ()))
        assert [row["source"] for row in rows] == [{"inferred_from": [sentence]}], name


def test_the_guide_and_the_favourites_hold_every_query():
    shipped = {file.name.removesuffix(".cypher") for file in CYPHER.joinpath("browser").iterdir()}
    assert shipped == {*QUERIES, "guide.html", "start.html", "style.grass"}
    files = browser_files()
    guide = files["guide.html"].decode()
    assert "Halden" not in guide
    assert not re.search(r"\son[^\s=]+\s*=", guide), "Browser cuts out whatever looks like an event handler"
    with zipfile.ZipFile(io.BytesIO(files["queries.zip"])) as favourites:
        for name in QUERIES:
            text = browser_query(name)
            assert favourites.read(f"kbbuilder/{name}.cypher").decode() == text
            title, _, body = from_the_guide(name, "").partition("\n")
            assert text.startswith(title)
            assert re.fullmatch(r"(//.*\n)+", INPUT.sub(r"trim(keys({` `: 0})[0]) AS \2", text).removesuffix(body))
    assert not set("%&#") & set(browser_query("best_facts")), "Browser decodes the first query's link twice"


def from_the_guide(name, typed):
    """The text that Browser runs when each of a query's boxes holds `typed`."""
    guide = browser_files()["guide.html"].decode()
    shown = re.search(rf'id="kb-{name}".*?<pre[^>]*>(.*?)</pre>', guide, re.DOTALL)[1]
    return html.unescape(re.sub("<[^>]*>", "", re.sub("<[^>]*value-key[^>]*>", lambda _: html.escape(typed), shown)))


@pytest.mark.parametrize("typed", ["", 'Dwayne "The Rock" O\'Neil', "AC\\DC\\", "a}); // /* $b", " Zoë ", "𠮷田"])
def test_what_is_typed_in_a_box_stays_text(cypher, typed):
    inputs = from_the_guide("path", typed).splitlines()[1]
    assert cypher(f"{inputs} RETURN *") == [{"name": typed.strip(), "other_name": typed.strip()}]


def test_the_queries_find_a_name_in_the_same_way():
    found = [re.search(r"(?s) AS given\n.*? AS problem\n", browser_query(name)) for name in QUERIES]
    assert len([each for each in found if each]) == 6
    assert len({each[0] for each in found if each}) == 1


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
