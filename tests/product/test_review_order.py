"""The order of the queue, on records in memory."""

import re

import pytest

from kbbuilder.config import Config, Relation
from kbbuilder.records import Document, Tag, Vote, arcs_of
from kbbuilder.records.review import Answer, Question
from kbbuilder.records.stored import Ballot
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.pool.worker_pool import WorkerPool
from kbbuilder.usecases.review.answers import verdicts_of
from kbbuilder.usecases.review.candidates import candidates_of
from kbbuilder.usecases.review.queue import Queue
from kbbuilder.usecases.training.examples import examples_from

FIRMS = Relation(head=("ORG",), tail=("ORG",))
CONFIG = Config(builtin_relations=False, relations={"supplies": FIRMS, "rivals": FIRMS})


@pytest.fixture
def arcs(analyser):
    def arcs(wording, count):
        texts = [wording.format(f"Abax{n}", f"Zorin{n}") for n in range(count)]
        tags = [tuple(Tag(*name.span(), "U-ORG") for name in re.finditer(r"\w+\d", text)) for text in texts]
        documents = list(map(Document.of_text, texts, tags))
        parses = analyser.analyse(documents)
        return [next(arcs_of(each.kb_id, parse)) for each, parse in zip(documents, parses, strict=True)]

    return arcs


@pytest.fixture
def ask(tmp_path):
    def ask(count, arcs, votes=(), relations=("supplies",), answer=None):
        ballots = {}
        for arc, extractor, relation, score in votes:
            ballots.setdefault(arc.kb_id, []).append(Ballot(extractor, "1", Vote(arc.kb_id, relation, False, score)))
        queue = Queue(CONFIG, candidates_of(Models(tmp_path, CONFIG), relations, arcs, ballots, ()))
        asked = []
        for _ in range(count):
            asked.append(each := queue.peek())
            question = Question.about(each.arc, each.relation, each.inverse, "")
            queue.advance(verdicts_of(question, Answer(answer), CONFIG.relations) if answer else ())
        return asked

    return ask


def verbs(candidates):
    return [each.arc.sentence.words[1] for each in candidates]


def test_a_cold_start_opens_with_the_relations_own_word(arcs, ask):
    assert verbs(ask(1, arcs("{} sued {}", 8) + arcs("{} supplied {}", 2) + arcs("{} met with {}", 8))) == ["supplied"]


def test_one_wording_does_not_fill_the_queue(arcs, ask):
    pool = arcs("{} sued {}", 12) + arcs("{} met with {}", 4) + arcs("{} wrote to {}", 4)
    asked = ask(5, pool, answer="reject")
    assert set(verbs(asked)) == {"sued", "met", "wrote"}
    assert len({each.arc.sentence.text for each in ask(20, pool)}) == 20


def test_doubt_and_disagreement_come_before_certainty(arcs, ask):
    sure, doubtful, disputed = pool = arcs("{} ships parts to {}", 3)
    scores = {sure: (0.99, 0.99), doubtful: (0.45, 0.45), disputed: (0.55, 0.05)}
    votes = [(arc, name, "supplies", s) for arc in pool for name, s in zip("ab", scores[arc], strict=True)]
    assert [each.arc for each in ask(2, pool, votes)] == [disputed, doubtful]


def test_a_rare_relation_gets_its_turn(arcs, ask):
    common, rare = arcs("{} ships parts to {}", 12), arcs("{} sued {}", 2)
    votes = [(arc, "a", "supplies", 0.5) for arc in common] + [(arc, "a", "rivals", 0.7) for arc in rare]
    asked = ask(4, common + rare, votes, relations=("rivals", "supplies"), answer="accept")
    assert "sued" in verbs(asked)


def test_an_answer_teaches_only_what_it_says(arcs, tmp_path):
    [arc] = arcs("{} buys parts from {}", 1)
    question = Question.about(arc, "supplies", False, "")

    def taught(answer):
        examples = examples_from(
            WorkerPool(Models(tmp_path, CONFIG), 1), verdicts_of(question, answer, CONFIG.relations)
        )
        return {(each.relation, each.inverse): each.holds for each in examples.judged}

    assert taught(Answer("reverse")) == {("supplies", False): False, ("supplies", True): True}
    assert taught(Answer("reject")) == {("supplies", False): False}
