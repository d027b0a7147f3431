"""Times `facts`, `explain`, `search` and the Browser queries on a graph of 10,000 arcs, and again once it has grown.

The graph is made up, in the product's own schema. Its hubs grow with it, in arcs, facts and sentences per fact, while
"Halden Marine" stays as it was. A query's ratio is its median time on the small graph over that on the large one, and
the score is the lowest ratio among those about one entity. Run it on an otherwise idle machine.
"""

import argparse
import json
import os
import random
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from itertools import combinations
from statistics import median
from tempfile import TemporaryDirectory

import neo4j

from kbbuilder import KbError, KnowledgeBase
from kbbuilder.config import Config
from kbbuilder.graph import Database, Login, Transaction, claims, entities, evidence
from kbbuilder.graph.ballots import encode_ballot
from kbbuilder.graph.keys import arc_key, key_prefix
from kbbuilder.records import Arc, Document, Entity, Label, Mention, Sentence, Vote, digest
from kbbuilder.records.ids import entity_id
from kbbuilder.records.stored import Ballot
from kbbuilder.server.browser import INPUT, browser_query

SMALL = 10_000
SENTENCES, MENTIONS, NEW_ENTITIES = 10, 5, 8
ARCS_PER_DOCUMENT = SENTENCES * MENTIONS * (MENTIONS - 1) // 2
LABELLED = 0.4
"""The share of sentences with a label. Only labelled arcs store their sentence, which makes filling quicker."""
BATCH = 100
RELATIONS = ("works_for", "owned_by", "founded_by", "leads", "headquartered_in", "educated_at", "lives_in", "spouse")
HUB, SECOND_HUB, PLAIN, UNIT, BOSS, SUPPLIER = 0, 1, -1, -2, -3, -4
NAMES = {
    HUB: "Omnicorp",
    SECOND_HUB: "Globex",
    PLAIN: "Halden Marine",
    UNIT: "Voltara Batteries",
    BOSS: "Priya Raman",
    SUPPLIER: "Corvane Logistics",
}
PLANTED = (
    (UNIT, "owned_by", PLAIN),
    (PLAIN, "has_ceo", BOSS),
    (PLAIN, "owned_by", HUB),
    (SUPPLIER, "owned_by", HUB),
    (HUB, "has_ceo", BOSS),
    (HUB, "has_ceo", SUPPLIER),
)
CREATE_ARCS = """
WITH [id IN $entities | COLLECT {
  MATCH (e:Entity {kb_id: id}) USING INDEX SEEK e:Entity(kb_id) RETURN e
}[0]] AS entities
UNWIND $arcs AS row
WITH row, entities[row[0]] AS head, entities[row[1]] AS tail
CREATE (head)-[:ARC {
  kb_id: row[2], document: row[3], head_key: row[4], tail_key: row[5], pair_key: row[6],
  sentence: row[7], head: row[8], tail: row[9], votes: row[10], relations: row[11]
}]->(tail)
"""


@cache
def entity(number: int) -> Entity:
    word = "".join(
        "bdfgklmnprstvzjh"[int(digit, 16)] + "aeiou"[at % 5] for at, digit in enumerate(f"{abs(number):04x}")
    )
    name = NAMES.get(number) or f"{word.title()} {('Group', 'Marine', 'Bank', 'Works')[number % 4]}"
    return Entity(entity_id(name.lower(), "name"), name, "ORG", (f"{name} Worldwide",))


class Batch:
    """Some documents. Each depends on its number alone, so a graph can be grown in any steps."""

    def __init__(self, numbers: range, config: Config) -> None:
        self._config = config
        self._tallies: dict[str, Counter[str]] = defaultdict(Counter)
        self._ends: dict[str, int] = {}
        self._documents, self._arcs, self._evidence = [], [], []
        for number in numbers:
            self._add_document(number)

    def write(self, tx: Transaction) -> None:
        entities.retally(tx, self._tallies)
        tx.run("documents/write", documents=self._documents)
        tx.run_text(CREATE_ARCS, entities=list(self._ends), arcs=self._arcs)
        claims.exchange(tx, [], self._evidence)

    def _add_document(self, number: int) -> None:
        chance = random.Random(number)
        document = Document.of_record("made up", f"d{number}", "")
        stated = [(SECOND_HUB, "owned_by", HUB), *(PLANTED if number < 3 else ())]
        text, mentioned = "", set()
        for place in range(SENTENCES):
            head, relation, tail = stated[place] if place < len(stated) else (None, None, None)
            drawn = dict.fromkeys(() if relation is None else (head, tail))
            while len(drawn) < MENTIONS:
                known = (number + 1) * NEW_ENTITIES
                fresh = chance.random() < 0.4
                drawn[known - chance.randint(1, NEW_ENTITIES) if fresh else int(known ** chance.random()) - 1] = None
            named = [entity(each) for each in drawn]
            mentioned.update(named)
            text += self._add_sentence(document, len(text), named, relation, chance) + " "
        forms = {each.kb_id: entities.forms_of([(each, False)]) for each in mentioned}
        for kb_id, own in forms.items():
            self._tallies[kb_id].update(own)
        mentions = [{"kb_id": digest(number, kb_id), "entity": kb_id} for kb_id in forms]
        properties = {"id": document.id, "source": document.source, "text": text, "stamp": ""}
        self._documents.append({"kb_id": document.kb_id, "properties": properties, "mentions": mentions})

    def _add_sentence(
        self, document: Document, start: int, named: list[Entity], relation: str | None, chance: random.Random
    ) -> str:
        """An arc for each pair of mentions. The first may have a label; given `relation`, a believed one."""
        text, mentions = f"On day {chance.randrange(10**6)} of the talks", []
        for each in named:
            at = start + len(text) + 2
            mentions.append(Mention(at, at + len(each.name), 0, 0, 0, each.name, each.type, entity=each.kb_id))
            text += f", {each.name}"
        text += " agreed terms."
        sentence = Sentence(start, start + len(text), text, (text,), (), (), (), (), ())
        for head, tail in combinations(mentions, 2):
            kb_id = f"{document.kb_id}{chance.getrandbits(64):016x}"
            labelled = []
            if tail is mentions[1] and (relation or chance.random() < LABELLED):
                confidence = chance.uniform(0.7 if relation else 0.3, 1)
                name = relation or RELATIONS[int(key_prefix(head.entity, tail.entity), 16) % len(RELATIONS)]
                votes = [encode_ballot(Ballot("patterns", "1", Vote(kb_id, name, False, round(confidence, 4))))]
                arc = Arc(kb_id, document.kb_id, sentence, head, tail)
                row = evidence.from_label(Label(kb_id, name, False, confidence), arc, document, self._config)
                self._evidence.append(row)
                spans = [[each.start, each.end] for each in (head, tail)]
                labelled = [text, *spans, votes, [name] if row["believed"] else None]
            ends = [self._ends.setdefault(each.entity, len(self._ends)) for each in (head, tail)]
            keyed = (head.entity,), (tail.entity,), (head.entity, tail.entity)
            keys = [arc_key(*own, rank=kb_id[-12:]) for own in keyed]
            self._arcs.append([*ends, kb_id, document.id, *keys, *labelled])
        return text


def grow(database: Database, config: Config, documents: range) -> None:
    """The next batch is made while the server writes this one."""
    with ThreadPoolExecutor(1) as maker:
        coming = maker.submit(Batch, documents[:BATCH], config)
        for stop in range(BATCH, len(documents) + BATCH, BATCH):
            batch, coming = coming.result(), maker.submit(Batch, documents[stop : stop + BATCH], config)
            database.write(batch.write)


@contextmanager
def without_sampling_indexes(driver: neo4j.Driver) -> Iterator[None]:
    """Building them afterwards is several times quicker than keeping them up. The one of ids must stay."""
    indexes = driver.execute_query(
        "SHOW INDEXES YIELD name, labelsOrTypes, owningConstraint, createStatement "
        "WHERE labelsOrTypes = ['ARC'] AND owningConstraint IS NULL RETURN name, createStatement"
    ).records
    for name, _ in indexes:
        driver.execute_query(f"DROP INDEX {name}")
    yield
    for _, statement in indexes:
        driver.execute_query(statement)
    driver.execute_query("CALL db.awaitIndexes(3600)")


def probes(kb: KnowledgeBase, database: Database) -> dict[str, Callable[[], object]]:
    """The queries by name. Those whose names start with `other` are not about one entity."""

    def browser(query: str, *values: str) -> Callable[[], object]:
        text = browser_query(query)
        inputs = dict(zip((key for _, key in INPUT.findall(text)), values, strict=True))
        return partial(database.read, Transaction.run_text, INPUT.sub(r"$\2 AS \2", text), **inputs)

    def unknown_name() -> None:
        with suppress(KbError):
            kb.facts(entity="Halden Marin")

    hub, second, plain, unit, supplier = (NAMES[each] for each in (HUB, SECOND_HUB, PLAIN, UNIT, SUPPLIER))
    first_page = partial(kb.facts, limit=10, max_evidence=1)
    return {
        "facts": partial(kb.facts, entity=plain),
        "facts_by_alias": partial(kb.facts, entity=f"{plain} Worldwide"),
        "facts_unknown_name": unknown_name,
        "facts_hub": partial(first_page, entity=hub),
        "facts_hub_relation": partial(first_page, entity=hub, relation="has_ceo", min_confidence=0.1),
        "explain": partial(kb.explain, plain),
        "explain_hub": partial(kb.explain, hub, "has_ceo"),
        "explain_between_hubs": partial(kb.explain, second, "owned_by", hub),
        "sample_hub": partial(kb.graph.neighbourhood, hub, 1, fan_out=16),
        "browser_facts": browser("facts_about", plain),
        "browser_facts_hub": browser("facts_about", hub),
        "browser_evidence": browser("evidence", unit, "owned_by", plain),
        "browser_evidence_hubs": browser("evidence", second, "owned_by", hub),
        "browser_ownership": browser("ownership", unit),
        "browser_ownership_hub": browser("ownership", hub),
        "other_facts_limit": first_page,
        "other_facts_relation_limit": partial(first_page, relation="has_ceo"),
        "other_search": partial(kb.search, plain, 5),
        "other_browser_search": browser("search", plain),
        "other_browser_path": browser("path", unit, supplier),
        "other_browser_path_from_hub": browser("path", hub, unit),
    }


def milliseconds(queries: dict[str, Callable[[], object]], repeats: int) -> dict[str, float]:
    """The first half of the rounds warms the server up."""
    times = defaultdict(list)
    for _ in range(2 * repeats):
        for name, query in queries.items():
            started = time.perf_counter()
            query()
            times[name].append(1000 * (time.perf_counter() - started))
    return {name: round(median(own[repeats:]), 1) for name, own in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--arcs", type=int, default=1_000_000, help="the size of the large graph")
    parser.add_argument("--repeats", type=int, default=11)
    parser.add_argument("--data", help="not used, since the graph is made up")
    arguments = parser.parse_args()
    os.environ.pop("NEO4J_URI", None)
    with TemporaryDirectory() as folder, KnowledgeBase(folder) as kb:
        address = kb.start_server()
        try:
            with (
                closing(Database(Login(address.uri, address.username, address.password))) as database,
                neo4j.GraphDatabase.driver(address.uri, auth=(address.username, address.password)) as driver,
            ):
                grow(database, kb.config, range(SMALL // ARCS_PER_DOCUMENT))
                queries = probes(kb, database)
                small = milliseconds(queries, arguments.repeats)
                started = time.perf_counter()
                with without_sampling_indexes(driver):
                    grow(database, kb.config, range(SMALL // ARCS_PER_DOCUMENT, arguments.arcs // ARCS_PER_DOCUMENT))
                filling = round(time.perf_counter() - started)
                large = milliseconds(queries, arguments.repeats)
                hub_arcs = driver.execute_query(
                    "MATCH (e:Entity {kb_id: $id}) RETURN COUNT { (e)-[:ARC]-() }", id=entity(HUB).kb_id
                ).records[0][0]
        finally:
            kb.stop_server()
    ratios = {name: round(small[name] / large[name], 2) for name in small}
    for name, ratio in ratios.items():
        print(f"{name:<30}{small[name]:>8.1f} ms{large[name]:>8.1f} ms{ratio:>7.2f}", file=sys.stderr)
    score = min(ratio for name, ratio in ratios.items() if not name.startswith("other"))
    sizes = {"arcs": arguments.arcs, "hub_arcs": hub_arcs, "fill_seconds": filling}
    print(json.dumps({"score": score, **sizes, "ratios": ratios, "small_ms": small, "large_ms": large}))


if __name__ == "__main__":
    main()
