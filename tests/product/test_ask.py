"""`ask` on one small knowledge base. tests/asking has what needs no database."""

import json
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbbuilder.errors import UsageError
from kbbuilder.graph import Database, Login
from kbbuilder.records import Document
from kbbuilder.usecases.querying.asking.stretches import MAX_CHARS
from scripts.bench.queries import HUB, SECOND_HUB, entity, grow
from tests.product.test_query_cost import CROWD, profile

FILLER = "The weather stayed mild, and the harbour was quiet for most of that week. " * 20
TEXTS = {
    "deal": "In 2015, Halden Marine Inc. bought Voltara Batteries Ltd. for $240 million.",
    "founding": "Ingrid Solberg founded Halden Marine Inc. in 1987.",
    "solberg": "Ingrid Solberg is an engineer. Ingrid Solberg was born in Bergen.",
    "film": "The Salt Road is a 1951 film directed by Tomas Verhoek.",
    "verhoek": "Tomas Verhoek lived quietly among his bees until the winter of 1980.",
    "posts": "Maria Okafor is the president of Ghana. Kofi Mensah is the former president of Ghana.",
    "audit": "Brandt Partners LLP audits Voltara Batteries Ltd.",
    "long": "\n\n".join(
        [FILLER, "Divers found a bronze astrolabe in the wreck.", FILLER, FILLER, "The bronze astrolabe is on show."]
    ),
}
CONFIG = '[relations.checks_books_of]\nhead = ["ORG"]\ntail = ["ORG"]\npatterns = ["{head} [audits|inspects] {tail}"]\n'
OWNED = ("Voltara Batteries", "owned_by", "Halden Marine")
FOUNDED = ("Halden Marine", "founded_by", "Ingrid Solberg")
AUDITED = ("Brandt Partners", "checks_books_of", "Voltara Batteries")
FIRST_FACTS = {
    "Who owns Voltara Batteries?": OWNED,
    "who is the parent company of voltara": OWNED,
    "What did Halden Marine purchase?": OWNED,
    "When was Voltara Batteries acquired?": OWNED,
    "How are Halden Marine and Voltara Batteries related?": OWNED,
    "Tell me about Voltara Batteries": OWNED,
    "Who is the founder of Halden Marine?": FOUNDED,
    "Which firm did Solberg establish?": FOUNDED,
    "When was Halden Marine founded?": ("Halden Marine", "founded_on", "1987"),
    "Who is the president of Ghana?": ("Maria Okafor", "leads", "Ghana"),
    "Who is Ghana's former president?": ("Kofi Mensah", "leads", "Ghana"),
    "Who is Voltara Batteries' auditor?": AUDITED,
    "Whom does Brandt Partners inspect?": AUDITED,
    "Who owns Halden Marine?": None,
    "Who audits Brandt Partners?": None,
    "Who bought Voltara Batteries in 1990?": None,
    "Who does not own Voltara Batteries?": None,
    "Who wants to buy Voltara Batteries?": None,
    "Who founded Voltara Batteries?": None,
    "Who founded Halden Marine Zeppelins?": None,
    "When was Ingrid Solberg born?": None,
    "When did the founder of Halden Marine die?": None,
    "Who is the mayor of Ghana?": None,
    "What is the population of Bergen?": None,
}


def triple(fact):
    head, tail = (
        name.removesuffix(" Inc.").removesuffix(" Ltd.").removesuffix(" LLP") for name in (fact.head, fact.tail)
    )
    return head, fact.relation, tail


def test_questions_get_their_facts_and_passages(kb, configure, cli):
    configure(CONFIG)
    kb.ingest_documents(Document.of_record("test", id, text) for id, text in TEXTS.items())
    kb.extract()
    assert {each: next(map(triple, kb.ask(each).facts), None) for each in FIRST_FACTS} == FIRST_FACTS

    two_steps = kb.ask("Where was the founder of Halden Marine born?")
    assert [*map(triple, two_steps.facts)] == [("Ingrid Solberg", "born_in", "Bergen"), FOUNDED]
    assert {each.document for each in two_steps.passages[:2]} == {"solberg", "founding"}

    no_word_shared = kb.ask("When did the director of The Salt Road die?", limit=2)
    via = {each.document: each.via[1:] for each in no_word_shared.passages}
    assert (no_word_shared.facts, via) == ((), {"film": (), "verhoek": ("Tomas Verhoek",)})

    first, second = kb.ask("Where was the bronze astrolabe found?").passages[:2]
    assert "Divers found" in first.text and "on show" in second.text
    assert all(each.text == TEXTS["long"][each.start : each.end][:MAX_CHARS] for each in (first, second))

    [line] = cli("ask", "Who owns Voltara Batteries?", "--limit", 1, "--json").stdout.splitlines()
    facts, [passage] = json.loads(line).values()
    assert facts[:1] == [json.loads(cli("facts", "--relation", "owned_by", "--json").stdout.splitlines()[0])]
    assert passage.items() >= {"document": "deal", "text": TEXTS["deal"], "start": 0, "end": len(TEXTS["deal"])}.items()
    assert "deal; via Voltara Batteries" in cli("ask", "Who", "owns", "Voltara?").stdout
    assert "No fact answers that" in cli("ask", "Who owns Halden Marine?").stderr
    nothing = cli("ask", "Who bought Zorblax Motors?")
    assert (
        not nothing.stdout and "No entity is called 'Zorblax Motors'" in nothing.stderr and "Nothing" in nothing.stderr
    )

    for question, limit in (("", 8), ("?!", 8), ("why " * 101, 8), ("x" * 2001, 8), ("Who?", 0)):
        with pytest.raises(UsageError):
            kb.ask(question, limit)

    parts = "Who which 's the of by or and first Halden Ghana owns president 1987 ( ) {it} \" \\ ~ OR : İ 北京"

    @settings(max_examples=40)
    @given(st.lists(st.sampled_from(parts.split()), max_size=9))
    def any_words_are_a_question(words):
        for each in kb.ask(" ".join([*words, "Voltara"]), 3).passages:
            assert each.text == TEXTS[each.document][each.start : each.end]

    any_words_are_a_question()


@pytest.mark.slow
def test_a_question_about_a_hub_reads_no_more_as_the_hub_grows(kb, server, cypher, monkeypatch):
    def hits(first, last):
        cypher(CROWD, hub=hub.kb_id, second=second.kb_id, keys=["a", "b"], first=first, last=last)
        spent.clear()
        assert all(kb.ask(each).facts for each in (f"What does {hub.name} own?", f"Does {hub.name} own {second.name}?"))
        return sum(spent)

    with closing(Database(Login(server.uri, server.username, server.password))) as database:
        grow(database, kb.config, range(4))
    hub, second, spent = entity(HUB), entity(SECOND_HUB), profile(monkeypatch)
    before = hits(1, 110)
    assert 0 < hits(111, 700) <= 1.2 * before
