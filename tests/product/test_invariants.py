"""The graph is a function of the documents, the configuration, the models and people's decisions."""

import csv
import random
import shutil
from itertools import count

import pytest

from kbbuilder import KnowledgeBase
from kbbuilder.errors import InputError
from kbbuilder.extractors.registry import EXTRACTORS
from kbbuilder.graph import arcs
from kbbuilder.records import Document, Vote, pair_of
from kbbuilder.runtime.pool import worker_pool
from kbbuilder.usecases.building import extract, parsing

PEOPLE = ["Ingrid Solberg", "Priya Raman", "Daniel Okafor"]
FIRMS = ["Halden Marine Inc.", "HALDEN MARINE Incorporated", "Voltara Batteries Ltd.", "Corvane Logistics Corp."]
FORMS = [
    "{person} works for {firm} in {town}.",
    "{person} was born in {town}.",
    "{person}, the former CEO of {firm}, lives in {town}.",
    "{firm} is headquartered in {town}. The company was founded by {person}.",
    "{person} married Tomas Lindqvist.",
    "{person} became the CEO of {firm} in {year}.",
    "{person} is the chairman of {firm} in {town}.",
    "{person} died in {year}.",
]


def story(rng):
    fill = {"person": PEOPLE, "firm": FIRMS, "town": ["Oslo", "Bergen", "Turin"], "year": [2005, 2012, 2019]}
    return " ".join(rng.choice(FORMS).format(**{k: rng.choice(v) for k, v in fill.items()}) for _ in range(2))


def records(texts):
    return [
        Document.of_record("test", id, text, date=str(2000 + len(text) % 25), metadata={"length": len(text)})
        for id, text in texts.items()
    ]


class Gossip:
    """Its votes show every change to a neighbourhood."""

    name, version, reads_neighbours = "gossip", "1", True

    def __init__(self, context):
        pass

    def vote(self, arcs, around):
        for arc in arcs:
            links = [*around.parallel[pair_of(*arc.pair)], *around.incident[arc.pair[0]], *around.incident[arc.pair[1]]]
            yield Vote(arc.kb_id, "lives_in", False, 0.3, str(hash(tuple(links))), inferred=True)


@pytest.fixture
def gossip(monkeypatch):
    monkeypatch.setitem(EXTRACTORS, "gossip", Gossip)


@pytest.mark.parametrize(("seed", "instalment"), [(0, 20_000), (1, 20_000), (2, 12)])
def test_any_history_ends_where_a_fresh_build_would(
    kb, gossip, cypher, snapshot, tmp_path, monkeypatch, seed, instalment
):
    monkeypatch.setattr(arcs, "ARCS_PER_TRANSACTION", instalment)
    rng = random.Random(seed)
    (tmp_path / "known.csv").write_text("head,relation,tail\nIngrid Solberg,lives_in,Bergen\nPriya Raman,born_in,Oslo")
    kb.import_file(tmp_path / "known.csv")
    texts = {}
    for _ in range(16):
        step = rng.choice(["write", "write", "write", "remove", "extract", "merge", "undo"])
        if step == "write":
            changed = {f"d{rng.randrange(12)}": story(rng) for _ in range(3)}
            kb.ingest_documents(records(changed))
            texts |= changed
        elif step == "remove" and texts:
            doomed = rng.choice(sorted(texts))
            kb.remove(doomed)
            del texts[doomed]
        elif step == "extract":
            kb.extract(rng.choice([None, "starter", "gossip"]))
        elif step == "merge":
            try:
                kb.merge_entities(*rng.sample(PEOPLE, 2))
            except InputError:
                continue
        elif step == "undo" and (decisions := kb.decisions()):
            kb.undo(rng.choice(decisions).kb_id)
    kb.extract()
    assert kb.status().pending == 0
    lived = snapshot()
    cypher("MATCH (n:Document|Entity|KbEvidence|KbClaim) DETACH DELETE n")
    kb.ingest_documents(records(texts))
    kb.extract()
    assert snapshot() == lived


class Files:
    """A folder that is mirrored, and that someone keeps reorganising."""

    def __init__(self, top, rng):
        self.top, self.rng, self.numbers = top, rng, count()
        (top / "outside").mkdir()
        self.folder = top / "docs"
        (self.folder / "sub").mkdir(parents=True)
        for name in ("stays", "sub/stays"):
            (self.folder / f"{name}.txt").write_text(f"{PEOPLE[0]} met Smith in {len(name)} towns.")

    def new(self, suffix):
        folder = self.rng.choice([self.folder, *self.folder.glob("sub*")])
        return folder / f"{self.rng.choice('abc')}{next(self.numbers)}{suffix}"

    def some(self, pattern="[abc]*"):
        return self.rng.choice(sorted(self.folder.rglob(pattern)) or [None])

    def write(self):
        self.new(".txt").write_text(story(self.rng))

    def table(self):
        key = self.rng.choice(["url", "url", "id"])
        rows = [
            (f"https://example.org/{n}", f"{self.rng.choice(PEOPLE)} lives in Oslo.", self.rng.choice(["", "x", "y"]))
            for n in self.rng.sample("123", 2)
        ]
        with ((self.rng.random() < 0.3 and self.some("*.csv")) or self.new(".csv")).open("w", newline="") as file:
            csv.writer(file).writerows([(key, "text", "desk"), *rows])

    def link(self):
        target = self.top / "outside" / self.rng.choice("xy")
        target.mkdir(exist_ok=True)
        (target / "text.txt").write_text(f"{PEOPLE[1]} wrote {target.name} in Turin.")
        if self.rng.random() < 0.5:
            self.new("").symlink_to(target)
        else:
            self.new(".txt").symlink_to(target / "text.txt")

    def rename(self):
        if path := self.some():
            path.rename(self.new(path.suffix))

    def copy(self):
        if path := self.some("[abc]*.*"):
            shutil.copy(path, self.new(path.suffix))

    def delete(self):
        if path := self.some():
            path.unlink()

    def rename_sub_folder(self):
        next(self.folder.glob("sub*")).rename(self.folder / f"sub{next(self.numbers)}")


@pytest.mark.parametrize("seed", [0, 1])
def test_any_history_of_moves_links_and_clashes_ends_where_a_fresh_build_would(kb, cypher, snapshot, tmp_path, seed):
    rng = random.Random(seed)
    files = Files(tmp_path, rng)
    for step in (files.write, files.table, files.table, files.link):
        step()
    kb.ingest(files.folder)
    split = kb.split_entity(PEOPLE[0], [files.folder / "sub/stays.txt"])
    for _ in range(12):
        for _ in range(2):
            kinds = [files.write, files.table, files.link, files.rename, files.copy, files.delete]
            rng.choice([*kinds, files.rename_sub_folder])()
        if (table := files.some("*.csv")) and rng.random() < 0.3:
            kb.ingest(table)
        sync = rng.random() < 0.5
        plan, report = kb.plan(files.folder, sync=sync), kb.ingest(files.folder, sync=sync)
        counts = ("added", "updated", "unchanged", "moved", "removed", "missing")
        assert [getattr(plan, each) for each in counts] == [getattr(report, each) for each in counts]
    kb.build(files.folder, sync=True)
    assert [each.documents for each in kb.search_entities(PEOPLE[0]) if each.kb_id == split.into] == [1]
    lived = snapshot()
    cypher("MATCH (n:Document|Entity|KbEvidence|KbClaim) DETACH DELETE n")
    kb.build(files.folder)
    assert snapshot() == lived


@pytest.mark.parametrize(("change", "steps"), [("edit", 1), ("edit", 9), ("remove", 2)])
def test_a_crash_between_instalments_of_arcs_loses_nothing(kb, add, snapshot, wipe, monkeypatch, change, steps):
    rng = random.Random(3)
    old, new = (" ".join(story(rng) for _ in range(4)) for _ in range(2))
    add(**{"a": new} if change == "edit" else {})
    clean = snapshot()
    wipe()
    add(a=old)
    monkeypatch.setattr(arcs, "ARCS_PER_TRANSACTION", 3)
    lives, advance = iter(range(steps)), arcs._advance
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(arcs, "_advance", lambda *arguments: (next(lives), advance(*arguments))[1])
        add(a=new) if change == "edit" else kb.remove("a")
    assert kb.status().pending == 1
    kb.extract()
    assert snapshot() == clean


def test_worker_processes_give_the_graph_of_one_process(kb, snapshot, wipe, monkeypatch):
    rng = random.Random(1)
    documents = records({f"d{number}": story(rng) for number in range(12)})
    kb.ingest_documents(documents)
    kb.extract()
    alone = snapshot()
    wipe()
    monkeypatch.setattr(worker_pool, "WORTH_PROCESSES", 0)
    monkeypatch.setattr(worker_pool, "BATCH_DOCUMENTS", 5)
    with KnowledgeBase(workers=2) as spread:
        spread.ingest_documents(documents)
        spread.extract()
    assert snapshot() == alone


@pytest.mark.parametrize("change", ["edit", "remove", "neighbour"])
def test_a_result_is_dropped_if_what_was_read_has_changed(kb, snapshot, wipe, monkeypatch, change):
    texts = {"a": "Ingrid Solberg was born in Oslo."}
    then = {"edit": {"a": "Ingrid Solberg was born in Rome."}, "neighbour": {"b": "Ingrid Solberg left Turin."}}

    class Interrupted(Gossip):
        def vote(self, arcs, around):
            if interruptions:
                interruptions.pop()
                with KnowledgeBase() as other:
                    other.remove("a") if change == "remove" else other.ingest_documents(records(then[change]))
            return super().vote(arcs, around)

    interruptions = [change]
    monkeypatch.setitem(EXTRACTORS, "gossip", Interrupted)
    kb.ingest_documents(records(texts))
    kb.extract()
    assert not interruptions
    raced = snapshot()
    wipe()
    kb.ingest_documents(records({} if change == "remove" else texts | then[change]))
    kb.extract()
    assert snapshot() == raced


def test_only_the_readers_of_a_changed_sample_are_pending(kb, gossip, add):
    add(a="Ingrid Solberg was born in Oslo.", b="Priya Raman was born in Chennai.")
    add(extract=False, c="Ingrid Solberg lives in Bergen.")
    assert kb.status().pending == 2


def test_a_document_is_shown_no_sample_that_it_would_not_hear_of(kb, gossip, add, snapshot, wipe):
    """The year is too far from either firm to have a plausible arc."""
    far = "Halden Marine told Voltara that the ship would be ready for a trial of the engines in 2019."
    near = "Corvane Logistics was founded in 2019."
    add(a=far)
    add(b=near)
    lived = snapshot()
    wipe()
    add(a=far, b=near)
    assert snapshot() == lived


def test_one_extractor_alone_leaves_the_others_pending(kb, add, configure):
    configure('[relations.born_in]\npatterns = ["{head} was born in {tail}"]')
    add(extract=False, a="Ingrid Solberg was born in Oslo.")
    assert [kb.extract("patterns").labelled for _ in range(2)] == [1, 0]
    assert [vote.extractor for vote in kb.explain("Oslo")[0].grounds[0].votes] == ["patterns"]
    assert kb.status().pending == 1
    kb.extract()
    assert [vote.extractor for vote in kb.explain("Oslo", "born_in")[0].grounds[0].votes] == ["patterns", "starter"]


def test_a_document_that_breaks_an_extractor_is_named_and_stays_pending(kb, add, triples, monkeypatch):
    class Fragile(Gossip):
        def vote(self, arcs, around):
            return [1 / 0 for arc in arcs if "Rome" in arc.sentence.text]

    monkeypatch.setitem(EXTRACTORS, "gossip", Fragile)
    add(extract=False, a="Ingrid Solberg was born in Oslo.", b="Priya Raman was born in Rome.")
    [refusal] = kb.extract().refused
    assert (refusal.record, kb.status().pending) == ("b", 1)
    assert triples() == {("Ingrid Solberg", "born_in", "Oslo")}


def test_the_users_own_data_is_left_alone(kb, add, cypher):
    cypher(
        "CREATE (e:Entity {name: 'Oslo', type: 'GPE'})-[:BORN_IN {confidence: 1}]->(f:Entity {name: 'Ingrid'}), "
        "(e)-[:ARC {document: 'a'}]->(f), (:Document {id: 'a', source: 'test', stamp: 'mine'})-[:MENTIONS]->(e)"
    )
    everything = "MATCH (a)-[r]->(b) RETURN a, type(r) AS type, r {.*}, b ORDER BY type"
    theirs = cypher(everything)
    add(a="Ingrid Solberg was born in Oslo.")
    status = kb.status()
    assert (status.documents, status.entities, status.arcs, status.facts, status.pending) == (1, 2, 1, 1, 0)
    kb.remove("a")
    assert cypher(everything) == theirs


def test_an_entity_that_the_user_linked_to_is_released_not_deleted(kb, add, cypher):
    add(a="Ingrid Solberg was born in Oslo.")
    cypher("MATCH (e:Entity {name: 'Oslo'}), (d:Document) CREATE (e)<-[:ABOUT]-(:Note)-[:CITES]->(d)")
    linked = "MATCH (e)<-[:ABOUT]-(:Note)-[:CITES]->(d) RETURN e.name AS name, e.kb_id IS NULL AS free, d.text AS text"
    add(a="Priya Raman lives in Oslo.")
    assert cypher(linked) == [{"name": "Oslo", "free": False, "text": "Priya Raman lives in Oslo."}]
    kb.remove("a")
    assert cypher(linked) == [{"name": "Oslo", "free": True, "text": None}]
    assert (kb.status().entities, kb.status().documents) == (0, 0)


def test_a_link_survives_an_entity_moving_between_batches(kb, add, cypher, monkeypatch):
    add(a="Ingrid Solberg was born in Oslo.")
    cypher("MATCH (e:Entity {name: 'Oslo'}) CREATE (e)<-[:ABOUT]-(:Note)")
    monkeypatch.setattr(worker_pool, "BATCH_DOCUMENTS", 1)
    add(a="Ingrid Solberg was born in Rome.", b="Priya Raman lives in Oslo.")
    assert cypher("MATCH (:Note)-->(e)<-[:LIVES_IN]-() RETURN e.name AS name") == [{"name": "Oslo"}]


def test_only_a_change_of_text_settings_parses_again(kb, add, configure, snapshot, wipe, monkeypatch):
    text = "Ingrid Solberg is an engineer. She was born in Oslo."
    add(a=text)
    parsed = []
    monkeypatch.setattr(extract, "parse", lambda models, batch: parsed.extend(batch) or parsing.parse(models, batch))
    configure("min_confidence = 0.6")
    assert (kb.extract().labelled, parsed) == (1, [])
    configure("[text]\ncoreference = false")
    assert kb.status().pending == 1
    kb.extract()
    assert ([document.id for document in parsed], kb.facts(relation="born_in")) == (["a"], [])
    changed = snapshot()
    wipe()
    add(a=text)
    assert snapshot() == changed


def test_arcs_that_someone_deleted_are_derived_again(kb, add, cypher, triples):
    add(extract=False, a="Ingrid Solberg was born in Oslo.")
    cypher("MATCH ()-[a:ARC]->() DELETE a")
    kb.extract()
    assert triples() == {("Ingrid Solberg", "born_in", "Oslo")}
