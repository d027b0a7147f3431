"""The time of a question, beside that of a full-text query for its words through the same connection."""

import re
import time
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median

from kbbuilder import KnowledgeBase
from kbbuilder.graph import Transaction

PLAIN = """
CALL db.index.fulltext.queryNodes('kb_texts', $words, {limit: 8}) YIELD node
RETURN node.id AS id, node.title AS title, node.text AS text
"""
HUBS = """
MATCH (e:Entity) WHERE e.type IN ['PERSON', 'ORG', 'GPE']
RETURN e.name AS name, COUNT { (e)-[:ARC]-() } AS arcs ORDER BY arcs DESC, name LIMIT 5
"""
ABOUT_A_HUB = (
    "Who leads {}?",
    "Which companies are based in {}?",
    "Where was the president of {} born?",
    "What happened in {}?",
)
WARM_UPS, ROUNDS = 2, 3


def measure(kb: KnowledgeBase, questions: Sequence[str]) -> dict[str, object]:
    """The score is the plain query's rate over ours, for the worse of the two sets. A tenth is the target."""
    database = kb._connection.database()
    hubs = database.read(Transaction.run_text, HUBS)

    def plain(question: str) -> object:
        return database.read(Transaction.run_text, PLAIN, words=" ".join(re.findall(r"\w+", question.lower())))

    figures, ratios = {}, []
    about_hubs = [each.format(name) for name, _ in hubs for each in ABOUT_A_HUB]
    for prefix, asked in (("", questions), ("hub_", about_hubs)):
        for _ in range(WARM_UPS):
            for question in asked:
                kb.ask(question), plain(question)
        pairs = [(_milliseconds(partial(kb.ask, each)), _milliseconds(partial(plain, each))) for each in asked]
        ours, theirs = (median(own) for own in zip(*pairs, strict=True))
        ratios.append(theirs / ours)
        figures |= {f"{prefix}ask_ms": ours, f"{prefix}plain_ms": theirs, f"{prefix}slowest_ask_ms": max(pairs)[0]}
    rounded = {name: round(value, 1) for name, value in figures.items()}
    return {
        "score": round(min(ratios), 3),
        "times_as_long": round(1 / min(ratios), 1),
        **rounded,
        "hub_arcs": hubs[0][1],
    }


def _milliseconds(work: Callable[[], object]) -> float:
    """The best of a few, which the machine's other work disturbs least."""
    times = []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - started))
    return min(times)
