import json
import re
import threading
from itertools import product

import pytest

from kbbuilder import KnowledgeBase
from kbbuilder.errors import InputError, ModelError
from kbbuilder.extractors.registry import LEARNERS
from kbbuilder.records import Document, Tag

FIRMS = ["Norvik Corp.", "Altena Inc.", "Brandor Ltd.", "Corvane Inc.", "Deltrix Corp.", "Eskil Ltd.", "Fenmoor Inc."]
PAIRS = [(one, other) for place, one in enumerate(FIRMS) for other in FIRMS[place + 1 :]]
SUPPLIES = 'builtin_relations = false\n[relations.supplies]\nhead = ["ORG"]\ntail = ["ORG"]\n'
TEXTS = {
    "ships": "Quillon Inc. ships parts to Rastel Corp.",
    "buys": "Tormund Inc. buys parts from Ulvane Corp.",
    "sues": "Vexley Inc. sued Wendor Corp.",
}
SHIPS, BUYS = ("Quillon Inc.", "supplies", "Rastel Corp."), ("Ulvane Corp.", "supplies", "Tormund Inc.")
SUES = ("Vexley Inc.", "supplies", "Wendor Corp.")


@pytest.fixture
def label(kb, tmp_path):
    """Writes a file in which each wording is given for many pairs, and imports it."""

    def label(yes=("{0} ships parts to {1}", "{1} buys parts from {0}"), no=("{0} sued {1}",), pairs=PAIRS, load=True):
        wordings = [(each, "supplies") for each in yes] + [(each, "none") for each in no]
        rows = [
            {"sentence": wording.format(*pair), "head": pair[0], "tail": pair[1], "relation": relation}
            for (wording, relation), pair in product(wordings, pairs)
        ]
        file = tmp_path / ("labels.jsonl" if load else "test.jsonl")
        file.write_text("\n".join(map(json.dumps, rows)))
        if load:
            kb.import_file(file)
        return file

    return label


def states(report):
    return {outcome.name: outcome.state for outcome in report.models if outcome.state != "idle"}


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_retrained_model_replaces_its_votes_and_a_retired_one_takes_them_along(kb, configure, add, label, triples):
    configure(SUPPLIES)
    assert "no labelled sentences" in kb.status().idle["supervised"]
    label()
    assert "not been trained" in kb.status().idle["supervised"]
    assert states(kb.train()) == {"supervised": "trained"}
    add(**TEXTS)
    assert triples() == {SHIPS, BUYS}

    file = label(yes=["{0} sued {1}"], no=["{0} ships parts to {1}", "{1} buys parts from {0}"])
    version = kb.train(if_stale=True).outcome("supervised").version
    kb.extract()
    assert triples() == {SUES}
    [vote] = kb.explain(*SUES)[0].grounds[0].votes
    assert (vote.extractor, vote.version) == ("supervised", version)
    assert "sue" in vote.reason

    kb.remove(file)
    assert states(kb.train()) == {"supervised": "retired"}
    kb.extract()
    assert triples(min_confidence=0) == set()


def test_a_model_is_silent_on_a_relation_that_was_redeclared_or_dropped(kb, configure, add, label, triples, cypher):
    configure(SUPPLIES)
    label()
    kb.train()
    add(**TEXTS)
    assert triples()
    for config in (SUPPLIES + "symmetric = true", "builtin_relations = false"):
        configure(config)
        kb.extract()
        assert cypher("MATCH ()-[f:SUPPLIES]->() RETURN f") == []
        assert cypher("MATCH ()-[a:ARC]->() WHERE size(a.votes) > 0 RETURN a") == []
        assert "dropped or declared otherwise" in kb.status().idle["supervised"]


def test_the_graph_after_training_is_that_of_a_fresh_build(kb, configure, add, label, snapshot, wipe, triples):
    configure(SUPPLIES + 'patterns = ["{head} ships parts to {tail}"]')
    add(**TEXTS)
    assert triples() == {SHIPS}
    file = label()
    assert states(kb.train()) == {"supervised": "trained", "combined": "trained"}
    kb.extract()
    assert triples() == {SHIPS, BUYS}
    taught = snapshot()
    wipe()
    kb.import_file(file)
    add(**dict(reversed(TEXTS.items())))
    assert snapshot() == taught


def test_a_worker_can_run_one_extractor_alone(kb, configure, add, label):
    configure(SUPPLIES + 'patterns = ["{head} ships parts to {tail}"]')
    label()
    kb.train()
    add(extract=False, **TEXTS)

    class AfterOnePoll(threading.Event):
        def wait(self, timeout=None):
            return True

    def voters():
        return {vote.extractor for vote in kb.explain(*SHIPS)[0].grounds[0].votes}

    kb.worker("supervised", stop=AfterOnePoll())
    assert (voters(), kb.status().pending) == ({"supervised"}, 3)
    kb.worker("patterns", stop=AfterOnePoll())
    assert (voters(), kb.status().pending) == ({"supervised", "patterns"}, 0)


def test_if_stale_trains_only_for_its_own_material_or_a_notable_change_of_corpus(kb, configure, add, label):
    configure(SUPPLIES)
    label()
    add(extract=False, **{f"d{n}": f"{one} met {other}" for n, (one, other) in enumerate(PAIRS)})
    first = kb.train().outcome("supervised")
    assert kb.train().outcome("supervised").version == first.version
    add(extract=False, ships=TEXTS["ships"])
    configure(SUPPLIES + 'seeds = [["Nobody", "Norvik"]]')
    report = kb.train(if_stale=True)
    assert states(report) == {"supervised": "current"}
    assert "no entity is called 'Nobody'" in report.warnings[0]
    add(extract=False, **{f"e{n}": f"{one} praised {other}" for n, (one, other) in enumerate(PAIRS[:6])})
    assert states(kb.train(if_stale=True)) == {"supervised": "trained"}


def test_weighing_judges_no_model_on_a_pair_that_it_was_seeded_with(kb, configure, add, label, monkeypatch):
    configure(SUPPLIES + f"seeds = {json.dumps(PAIRS[:8])}")
    add(extract=False, **{f"d{n}": f"{one} ships parts to {other}" for n, (one, other) in enumerate(PAIRS)})
    label(pairs=PAIRS[:8])
    seen, bootstrap = [], LEARNERS["bootstrap"]

    def watched(context, material, folder):
        seen.append(len(material.seeds.get("supplies", ())))
        return bootstrap(context, material, folder)

    monkeypatch.setitem(LEARNERS, "bootstrap", watched)
    assert states(kb.train())["combined"] == "trained"
    assert len(seen) > 1
    assert max(seen[1:]) < seen[0]


def test_two_runs_at_once_take_turns(kb, configure, label):
    configure(SUPPLIES)
    label()
    found = []

    def train():
        with KnowledgeBase() as own:
            found.append(own.train(if_stale=True).outcome("supervised").state)

    threads = [threading.Thread(target=train) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(found) == ["current", "trained"]


def test_a_failure_keeps_the_model_in_use(kb, cli, configure, label, monkeypatch):
    configure(SUPPLIES)
    label()
    version = kb.train().outcome("supervised").version

    def fail(*_):
        raise ModelError("the download broke off")

    monkeypatch.setitem(LEARNERS, "supervised", fail)
    assert "supervised: failed: the download broke off" in cli("train", status=1).stdout
    assert kb.status().extractors["supervised"] == version


def test_too_little_material_and_unmatched_types_say_what_to_add(kb, cli, configure, add, label):
    assert "supervised: idle" in cli("train").stdout
    configure(SUPPLIES + '[relations.helps]\nhead = ["CONCEPT"]\n[relations.flies]\nhead = ["DRONE"]')
    add(**TEXTS)
    label(pairs=PAIRS[:1])
    printed = cli("train", status=1).stdout
    assert "supplies: it holds in 2 of the labelled sentences; label at least 3 more" in printed
    assert "relations.helps: no arc joins CONCEPT and anything; set concepts = true" in printed
    assert re.search(r"relations.flies: no arc joins DRONE .*\(ORG\)", printed)
    assert "Nothing can find supplies, helps, flies" in printed
    assert "label at least 3 more" in kb.status().idle["supervised"]
    assert "those that learn are" in cli("train", "--extractor", "patterns", status=2).stderr


def test_tagged_documents_teach_entities_and_the_rest_are_parsed_again(kb, add):
    def tagged(number):
        text = f"Trial {number} gave charcoal to the patients."
        start = text.index("charcoal")
        return Document.of_text(text, (Tag(start, start + 8, "U-DRUG"),), fully_tagged=True)

    kb.ingest_documents(map(tagged, range(30)))
    add(extract=False, note="Anna Berg gave charcoal to the nurses.")
    assert kb.search_entities("charcoal")[0].documents == 30
    assert states(kb.train()) == {"ner": "trained"}
    assert [(each.type, each.documents) for each in kb.search_entities("charcoal")] == [("DRUG", 31)]
    assert states(kb.train(if_stale=True)) == {"ner": "current"}


def test_evaluate_holds_labels_out_and_leaves_the_models_alone(kb, cli, configure, label):
    configure(SUPPLIES + 'patterns = ["{head} ships parts to {tail}"]')
    with pytest.raises(InputError, match="kbbuilder import"):
        kb.evaluate()
    label(pairs=PAIRS[:7], yes=["{0} ships parts to {1}"])
    kb.train()
    before = files_under(kb.folder / "models")
    kb.import_file(label(pairs=[(f"Abax{n} Inc.", f"Zorin{n} Corp.") for n in range(16)]))
    rows = [json.loads(line) for line in cli("evaluate", "--json").stdout.splitlines()]
    scores = {row["extractor"]: (row["precision"], row["recall"]) for row in rows if row["relation"] == "supplies"}
    assert scores == {"patterns": (1, 0.5), "supervised": (1, 1), "combined": (1, 1)}
    assert files_under(kb.folder / "models") == before


def test_evaluate_learns_nothing_from_a_pair_that_it_measures(kb, configure, label):
    configure(SUPPLIES)
    label(yes=[f"{{0}} ships {count} parts to {{1}}" for count in range(20)], pairs=PAIRS[:1])
    assert [score.found for score in kb.evaluate().scores] == [0, 0]


def test_evaluate_on_a_file_leaves_out_what_was_imported(kb, cli, configure, label):
    configure(SUPPLIES)
    imported = label(pairs=PAIRS[:15])
    kb.train()
    result = cli("evaluate", label(pairs=PAIRS[14:], load=False))
    assert re.search(r"supplies +supervised +1.00 +1.00 +1.00 +12 +12", result.stdout)
    assert "left out 3 sentences" in result.stderr
    assert "all are imported" in cli("evaluate", imported, status=1).stderr
