"""What a default build infers."""

import random
import subprocess
import sys

import pytest

from kbbuilder.errors import InputError
from kbbuilder.graph import arcs
from kbbuilder.records import Document
from kbbuilder.usecases.review.fact_verdicts import judge

PRIORY = "Aldane Priory is a historic building in the Huon District."
DISTRICT = "The Huon District is a rural area in Tasmania."
VISITOR = "Elin Marsh visited the Huon District last summer."
PLACED = "Aldane Priory", "located_in", "Tasmania"


@pytest.fixture
def inferred(kb):
    return lambda: {(fact.head, fact.relation, fact.tail) for fact in kb.facts(status="inferred")}


@pytest.fixture
def verdict(kb):
    return lambda fact, holds: judge(kb._connection, kb._pool(), fact.kb_id, holds)


def test_two_files_put_a_priory_in_tasmania_and_a_visitor_nowhere(kb, add, cypher, cli, triples, inferred):
    add(priory=PRIORY, district=DISTRICT, visitor=VISITOR)
    assert inferred() == {PLACED} and PLACED not in triples(stated=True)
    [fact] = kb.facts(status="inferred")
    assert (fact.support, fact.evidence) == (0, ())
    assert [(step.document, step.sentence) for step in fact.path] == [("priory", PRIORY), ("district", DISTRICT)]
    assert cypher("MATCH ()-[f {inferred: true}]->() RETURN f.path AS path") == [{"path": [PRIORY, DISTRICT]}]
    assert {vote.extractor for ground in kb.explain(*PLACED)[0].grounds for vote in ground.votes} == {"starter_gnn"}
    assert "inferred" in cli("facts", "--entity", "Aldane Priory").output

    kb.remove("district")
    assert not kb.facts(status="inferred", min_confidence=0)


def test_predict_infers_within_a_document_and_not_from_another(kb):
    [found] = [each for each in kb.predict_documents([f"{PRIORY} {DISTRICT}"]) if each.inferred]
    assert (found.head.entity, found.relation, found.tail.entity) == PLACED
    assert found.sentence == f"{PRIORY} … {DISTRICT}"
    assert not [each for each in kb.predict_documents([PRIORY, DISTRICT]) if each.inferred]


@pytest.mark.parametrize(
    ("first", "second", "follows"),
    [
        ("Tarn Foods is a subsidiary of Norvik Group.", "Norvik Group is a subsidiary of Arden Holdings.", True),
        ("Tarn Foods is a subsidiary of Norvik Group.", "Norvik Group is not a subsidiary of Arden Holdings.", False),
        ("Norvik Group plans to buy Tarn Foods.", "Norvik Group is a subsidiary of Arden Holdings.", False),
        ("Norvik Group owned Tarn Foods from 1990 to 2001.", "Arden Holdings bought Norvik Group in 2015.", False),
        (
            "Norvik Group bought Tarn Foods in 1990. Kestrel Bank bought Tarn Foods in 2001.",
            "Arden Holdings bought Norvik Group in 2015.",
            False,
        ),
    ],
)
def test_nothing_rests_on_a_denial_a_plan_or_periods_apart(kb, add, triples, first, second, follows):
    add(first=first, second=second)
    assert (("Tarn Foods", "owned_by", "Arden Holdings") in triples(min_confidence=0)) == follows


def test_an_inference_holds_while_both_of_its_steps_did(kb, add):
    add(a="Norvik Group owned Tarn Foods from 1990 to 2001.", b="Arden Holdings bought Norvik Group in 1995.")
    [fact] = [each for each in kb.facts() if each.inferred]
    assert (fact.tail, fact.former, fact.valid_from, fact.valid_to) == ("Arden Holdings", True, "1995", "2001")
    assert not kb.facts(conflicts=True)


def test_a_sentence_that_more_sentences_contradict_is_voted_down(kb, add, triples):
    add(slip="Ingrid Solberg was born in 1971.")
    add(a="Ingrid Solberg was born in 1958.")
    assert len(kb.facts(conflicts=True)) == 2
    add(b="Born in 1958, Ingrid Solberg studied law.", c="Ingrid Solberg, who was born in 1958, has retired.")
    assert triples("born_on") == {("Ingrid Solberg", "born_on", "1958")}
    [explained] = kb.explain("Ingrid Solberg", "born_on", "1971")
    [ground] = explained.grounds
    assert explained.fact.confidence == ground.confidence < 0.7
    assert ["against" in vote.reason for vote in ground.votes] == [False, True]


def test_a_country_leads_nowhere_and_news_of_it_makes_nothing_pending(kb, add, inferred):
    add(town="Bergen is a city in Norway.")
    add(extract=False, country="Norway is a country in Europe.", other="Stavanger is a city in Norway.")
    assert kb.status().pending == 2
    kb.extract()
    assert not inferred()


def test_hearing_the_same_again_makes_few_documents_pending(kb, add):
    add(priory=PRIORY, **{f"d{n}": f"{DISTRICT[:-1]}, with {n} farms." for n in range(40)})
    add(extract=False, again=f"{DISTRICT[:-1]}, with many farms.")
    assert kb.status().pending == 1


def test_a_verdict_on_a_fact_lasts_follows_a_merge_and_can_be_undone(kb, add, inferred, verdict, triples, snapshot):
    add(priory=PRIORY, district=DISTRICT, other="Aldane Abbey is a historic building in the Huon District.")
    untouched = snapshot()
    [fact] = kb.facts(entity="Aldane Priory", status="inferred")
    rejection = verdict(fact, False)
    assert PLACED not in inferred() and len(inferred()) == 1 and kb.status().pending == 0
    add(later="Aldane Priory is located in Tasmania.")
    assert PLACED not in triples()
    kb.remove("later")
    merge = kb.merge_entities("Aldane Priory", "Aldane Abbey")
    assert not inferred()
    kb.undo(merge.kb_id)
    assert len(inferred()) == 1
    kb.undo(rejection.kb_id)
    assert snapshot() == untouched

    verdict(fact, True)
    assert [each.confidence for each in kb.facts(entity="Aldane Priory", status="inferred")] == [1]
    verdict(fact, None)
    assert snapshot() == untouched
    with pytest.raises(InputError, match="neither confirmed nor rejected"):
        verdict(fact, None)


@pytest.mark.parametrize("step", ["Aldane Priory", "Tasmania"])
@pytest.mark.parametrize("by", ["fact", "sentence"])
def test_an_inference_goes_when_a_step_is_rejected(kb, add, inferred, verdict, snapshot, step, by):
    add(priory=PRIORY, district=DISTRICT)
    untouched = snapshot()
    [fact] = kb.facts(entity=step, relation="located_in", stated=True)
    if by == "fact":
        verdict(fact, False)
    else:
        review = kb.review("located_in", audit=True)
        while review.question.audited_fact != fact.kb_id:
            review.skip()
        review.answer("reject")
    assert not inferred() and kb.status().pending == 0
    verdict(fact, None) if by == "fact" else review.undo()
    assert {key: own for key, own in snapshot().items() if "KbRoot" not in key} == {
        key: own for key, own in untouched.items() if "KbRoot" not in key
    }


def test_verdicts_on_facts_move_to_another_database(kb, add, inferred, verdict, wipe, tmp_path):
    add(priory=PRIORY, district=DISTRICT)
    verdict(kb.facts(status="inferred")[0], False)
    kb.export_decisions(tmp_path / "decisions.jsonl")
    wipe()
    kb.import_file(tmp_path / "decisions.jsonl")
    add(priory=PRIORY, district=DISTRICT)
    assert not inferred() and kb.facts(relation="located_in")


def test_forgetting_names_a_verdict_whose_fact_has_gone(kb, add, verdict, caplog):
    add(priory=PRIORY, district=DISTRICT)
    rejection = verdict(kb.facts(status="inferred")[0], False)
    kb.remove("priory", forget=True)
    assert rejection.kb_id in caplog.text


def test_moving_a_file_leaves_a_verdict_on_a_fact_as_it_is(kb, verdict, inferred, tmp_path):
    (folder := tmp_path / "docs").mkdir()
    (folder / "a.txt").write_text(f"{PRIORY} {DISTRICT}")
    kb.build(folder)
    rejection = verdict(kb.facts(status="inferred")[0], False)
    (folder / "a.txt").rename(folder / "b.txt")
    kb.build(folder)
    assert list(kb.decisions()) == [rejection] and not inferred()


def test_a_step_goes_although_a_relation_of_the_users_leads_its_arc(kb, add, configure, verdict, inferred):
    configure('[relations.sited]\npatterns = ["{head} is a building in {tail} @0.999"]')
    add(priory=PRIORY, district=DISTRICT)
    assert kb.facts(relation="sited") and inferred()
    verdict(kb.facts(entity="Aldane Priory", relation="located_in", stated=True)[0], False)
    assert not inferred()


def test_switching_it_off_takes_its_facts_away(kb, add, configure, inferred):
    add(priory=PRIORY, district=DISTRICT)
    configure("[gnn]\nstarter = false")
    kb.extract()
    assert not inferred() and kb.status().pending == 0


@pytest.mark.parametrize(("seed", "instalment"), [(0, 20_000), (1, 3)])
def test_any_history_of_paths_ends_where_a_fresh_build_would(
    kb, cypher, snapshot, verdict, monkeypatch, seed, instalment
):
    monkeypatch.setattr(arcs, "ARCS_PER_TRANSACTION", instalment)
    rng, texts, ever_inferred = random.Random(seed), {}, False
    towns, areas = ["Selwick", "Dunholm", "Marby"], ["Orsay County", "Kelmere County"]
    forms = [
        "{town} is a village in {area}.",
        "{area} is a rural area in {region}.",
        "Tarn Foods is based in {town}.",
        "Ada Roe was born in {town}.",
    ]

    def story():
        fill = {"town": towns, "area": areas, "region": ["Oregon", "Ohio"]}
        return " ".join(rng.choice(forms).format(**{k: rng.choice(v) for k, v in fill.items()}) for _ in range(2))

    def ingest(some):
        kb.ingest_documents(Document.of_record("test", id, text) for id, text in some.items())

    for _ in range(14):
        step = rng.choice(["write", "write", "write", "remove", "verdict", "verdict", "merge", "undo"])
        if step == "write" or not texts:
            texts |= (changed := {f"d{rng.randrange(8)}": story() for _ in range(3)})
            ingest(changed)
        elif step == "remove":
            kb.remove(gone := rng.choice(sorted(texts)))
            del texts[gone]
        elif step == "verdict" and (facts := kb.facts()):
            verdict(rng.choice(facts), rng.random() < 0.3)
        elif step == "merge" and len(found := [name for name in towns if kb.search_entities(name)]) > 1:
            kb.merge_entities(*found[:2]) if kb.find_entity(found[0]) != kb.find_entity(found[1]) else None
        elif step == "undo" and (decisions := kb.decisions()):
            kb.undo(rng.choice(decisions).kb_id)
        if rng.random() < 0.6:
            kb.extract()
            ever_inferred |= bool(kb.facts(status="inferred"))
    kb.extract()
    assert ever_inferred and kb.status().pending == 0
    lived = snapshot()
    cypher("MATCH (n:Document|Entity|KbEvidence|KbClaim) DETACH DELETE n")
    ingest(texts)
    kb.extract()
    assert snapshot() == lived


@pytest.mark.slow
def test_it_needs_no_torch(tmp_path):
    code = (
        "import sys; sys.modules['torch'] = None; import kbbuilder; "
        f"found = kbbuilder.KnowledgeBase('kb').predict_documents(['{PRIORY} {DISTRICT}']); "
        "print(sum(each.inferred for each in found))"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout == "1\n"
