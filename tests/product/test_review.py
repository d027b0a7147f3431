"""Answers in review, what they do to the graph, and the audit."""

import json
import os
import select
import subprocess
import sys
import time

import pytest

from kbbuilder import KnowledgeBase
from kbbuilder.errors import InputError
from kbbuilder.extractors.registry import EXTRACTORS
from kbbuilder.graph import labelling
from kbbuilder.records import Vote

BIRTH = "Ingrid Solberg was born in Oslo."
OTHER = "Priya Raman was born in Chennai."
BORN = ("Ingrid Solberg", "born_in", "Oslo")
PEOPLE = ["Ingrid Solberg", "Priya Raman", "Daniel Okafor", "Tomas Lindqvist", "Sofia Marchetti", "Henrik Aldana"]


def asking(kb, relation, words):
    review = kb.review(relation)
    while words not in review.question.sentence:
        review.skip()
    return review


def test_an_answer_relabels_only_the_copies_of_its_sentence_and_can_be_undone(kb, add, triples, snapshot, monkeypatch):
    add(a=BIRTH, copy="It rained all day. Ingrid  Solberg was born\nin Oslo!", b=OTHER)
    before = snapshot()
    assert [question.sentence for question in kb.review("born_in")].count(OTHER) == 1
    assert len(list(kb.review("born_in"))) == 2
    review, written, draft = asking(kb, "born_in", "Oslo"), [], labelling.draft
    monkeypatch.setattr(labelling, "draft", lambda stored, *rest: written.append(stored) or draft(stored, *rest))
    review.answer("reject")
    assert {stored.document.id for stored in written} == {"a", "copy"}
    assert (triples("born_in"), kb.status().pending) == ({("Priya Raman", "born_in", "Chennai")}, 0)
    assert [question.sentence for question in kb.review("born_in")] == [OTHER]
    assert review.undo()
    assert "Oslo" in review.question.sentence
    assert snapshot() == before


def test_answers_outlive_reingestion_and_merges_and_give_the_graph_of_a_fresh_build(kb, add, triples, snapshot, cypher):
    texts = {"a": BIRTH, "b": "Halden Marine Inc. bought Voltara Batteries Ltd.", "c": OTHER}
    add(**texts)
    asking(kb, "born_in", "Oslo").answer("relabel", "lives_in")
    review = kb.review("owned_by")
    with pytest.raises(InputError, match="not declared for a head of type ORG"):
        review.answer("relabel", "born_in")
    review.answer("reverse")
    asking(kb, "born_in", "Chennai").answer("none")
    assert OTHER not in {question.sentence for question in kb.review()}
    [ownership] = kb.facts(relation="owned_by")
    assert (ownership.head[:6], ownership.tail[:7], ownership.confidence) == ("Halden", "Voltara", 1)
    assert triples() - triples("owned_by") == {("Ingrid Solberg", "lives_in", "Oslo")}
    kb.merge_entities("Ingrid Solberg", "Priya Raman")
    lived = snapshot()
    cypher("MATCH (n:Document|Entity|KbEvidence|KbClaim) DETACH DELETE n")
    add(**texts)
    assert snapshot() == lived
    assert ("Priya Raman", "lives_in", "Oslo") in triples()


def test_a_rejection_covers_the_sentences_other_mentions_and_what_was_inferred_there(kb, add, triples, monkeypatch):
    class Hunch:
        name, version, reads_neighbours = "hunch", "1", False

        def __init__(self, context):
            pass

        def vote(self, arcs, around):
            return [Vote(arc.kb_id, "born_in", False, 0.9, inferred=True) for arc in arcs]

    monkeypatch.setitem(EXTRACTORS, "hunch", Hunch)
    add(a="Ingrid Solberg said that she was born in Oslo.")
    assert triples("born_in") == {BORN}
    review = kb.review("born_in")
    assert review.question.ends == ["she = Ingrid Solberg", "Oslo"]
    review.answer("reject")
    assert not kb.facts(relation="born_in", min_confidence=0)
    add(b="Ingrid Solberg flew to Oslo.")
    assert [fact.inferred for fact in kb.facts(relation="born_in")] == [True]


def test_a_worker_that_read_before_an_answer_does_not_write_over_it(kb, add, triples, monkeypatch):
    add(a=BIRTH)
    reviewer = KnowledgeBase()
    answers = [reviewer.review("born_in")]

    class Slow:
        name, version, reads_neighbours = "slow", "1", False

        def __init__(self, context):
            pass

        def vote(self, arcs, around):
            if answers:
                answers.pop().answer("reject")
            return []

    monkeypatch.setitem(EXTRACTORS, "slow", Slow)
    with reviewer, KnowledgeBase() as worker:
        add(extract=False, copy=f"It rained. {BIRTH}")
        worker.extract()
        assert (answers, triples(), worker.status().pending) == ([], set(), 0)


def test_an_audit_counts_only_what_was_drawn_and_keeps_what_it_rejected(kb, cli, add, configure):
    add(**{person: f"{person} was born in Oslo." for person in PEOPLE})
    kb.review("born_in").answer("accept")
    [empty] = kb.audit("born_in")
    assert (empty.precision, empty.answered, empty.unchecked) == (None, 0, 5)
    audit = kb.review("born_in", audit=True)
    skipped = audit.question
    audit.skip()
    rejected = audit.question
    for choice in ("reject", "accept", "accept", "accept"):
        audit.answer(choice)
    assert (audit.question, skipped.confidence, len(kb.facts(relation="born_in"))) == (None, None, 5)
    found = json.loads(cli("review", "--results", "--relation", "born_in", "--json").stdout)
    wilson = {"low": 0.3006, "high": 0.9544}
    assert found.items() >= {"precision": 0.75, "answered": 4, "passed_over": 1, "unchecked": 1, **wilson}.items()
    assert "0.75  0.30 to 0.95     3 of 4" in cli("review", "--results").stdout
    assert list(kb.review("born_in", audit=True)) == [skipped]
    kb.remove(rejected.document)
    assert kb.audit("born_in")[0].precision == 1
    configure("min_confidence = 0.6")
    assert kb.audit("born_in")[0].answered == 0


def test_without_a_terminal_it_names_the_spreadsheet(cli):
    assert "review questions.xlsx" in cli("review", status=2).stderr


def test_keys_in_a_real_terminal(kb, add, triples):
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    add(**{"a\x1b]0;title\x07": "Ingrid Solberg was born in Oslo, they say \x1b[2J \x9b31m."})
    master, slave = pty.openpty()
    command = [sys.executable, "-m", "kbbuilder", "review", "--relation", "born_in"]
    process = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave)
    screen, seen = bytearray(), 0

    def press(key, after):
        """Once this text is on the screen and the program waits for a key."""
        nonlocal seen
        deadline = time.monotonic() + 120
        while after.encode() not in screen[seen:] or termios.tcgetattr(slave)[3] & termios.ICANON:
            assert time.monotonic() < deadline and process.poll() is None, screen.decode()
            if select.select([master], [], [], 0.02)[0]:
                screen.extend(os.read(master, 65536))
        seen = len(screen)
        facts = triples()
        os.write(master, key.encode())
        return facts

    try:
        believed = press("n", after="relabel")
        assert press("u", after="the last") == believed - {BORN} != believed
        assert press("r", after="relabel") == believed
        press("l", after="quit")
        press("5", after="back")
        assert ("Ingrid Solberg", "lives_in", "Oslo") in press("\x03", after="the last")
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(master)
        os.close(slave)
    text = screen.decode()
    assert "[Ingrid Solberg]\x1b[0m was born in \x1b[33m\x1b[1m[Oslo]" in text
    assert "Not saved: born_in is not declared for a head of type GPE" in text
    assert not any(sequence in text for sequence in ("\x1b[2J", "\x1b]", "\x07", "\x9b"))
