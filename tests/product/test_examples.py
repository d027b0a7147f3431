import pytest

from kbbuilder.config import Config, Relation
from kbbuilder.records.stored import Verdict
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.pool.worker_pool import WorkerPool
from kbbuilder.usecases.training.examples import examples_from

TEXT = "Anna Berg founded Norvik Corp. with Tom Lind."
ANNA, NORVIK = (0, 9), (18, 30)
RELATIONS = {"founded": Relation(), "runs": Relation(), "knows": Relation(symmetric=True)}


@pytest.fixture
def read(tmp_path):
    def read(*verdicts, relations=RELATIONS):
        return examples_from(WorkerPool(Models(tmp_path, Config(relations=relations)), 1), verdicts)

    return read


def said(examples):
    return {(each.relation, each.inverse): each.holds for each in examples.judged}


def test_choosing_one_relation_denies_its_mirror_image_and_the_other_choices(read):
    examples = read(Verdict(TEXT, ANNA, NORVIK, "founded", among=("founded", "runs", "knows")))
    denied = [("founded", True), ("runs", False), ("runs", True), ("knows", False)]
    assert said(examples) == {("founded", False): True} | dict.fromkeys(denied, False)
    assert {arc.tail.text for arc in examples.beside} == {"Tom Lind"}


def test_a_source_that_checks_relations_one_by_one_implies_nothing_of_the_others(read):
    among = ("founded", "runs")
    verdicts = Verdict(TEXT, ANNA, NORVIK, "founded", among=among), Verdict(TEXT, NORVIK, ANNA, "runs", False, among)
    assert said(read(*verdicts)) == {("founded", False): True, ("founded", True): False, ("runs", True): False}


def test_a_pair_can_have_two_relations_and_a_rejection_stands(read):
    both = [Verdict(TEXT, ANNA, NORVIK, name, among=("founded", "runs")) for name in ("founded", "runs")]
    assert said(read(*both))["founded", False] is said(read(*both))["runs", False] is True
    assert said(read(*both, Verdict(TEXT, ANNA, NORVIK, "runs", False, source="review")))["runs", False] is False


def test_spans_that_the_pipeline_misses_or_types_otherwise_still_make_an_arc(read):
    verdict = Verdict("The rust came from the rain.", (23, 27), (4, 8), "causes")
    [example] = read(verdict, relations={"causes": Relation(head=("WEATHER",), tail=("DAMAGE",))}).judged
    head, tail = example.arc.arguments(example.inverse)
    assert [(head.text, head.type), (tail.text, tail.type)] == [("rain", "WEATHER"), ("rust", "DAMAGE")]
