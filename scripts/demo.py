"""Teaches a scratch knowledge base from docs/demo, and shows votes by bootstrap, distant and the starter GNN."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from kbbuilder import KnowledgeBase

DEMO = Path(__file__).parents[1] / "docs" / "demo"
METHODS = {
    "bootstrap": "Bootstrapping, from two seed pairs",
    "distant": "Distant supervision, from a table of eight facts",
    "starter_gnn": "The starter GNN, from two sentences",
}


def demonstrate(kb: KnowledgeBase) -> Iterator[str]:
    shutil.copy(DEMO / "kbbuilder.toml", kb.folder)
    kb.ingest([DEMO / "trade.csv", DEMO / "elin-marsh.txt"])
    kb.import_file(DEMO / "known.csv")
    kb.train(extractors=["bootstrap", "distant"])
    kb.extract()
    seeds = {head for head, _ in kb.config.relations["sues"].seeds}
    found = [fact for fact in kb.facts(min_confidence=0) if not fact.imported and fact.head not in seeds]
    votes = [
        (vote, fact, ground) for fact in found for ground in kb.explain(fact.kb_id)[0].grounds for vote in ground.votes
    ]
    for extractor, title in METHODS.items():
        own = (each for each in votes if each[0].extractor == extractor)
        vote, fact, ground = max(own, key=lambda each: (len(each[2].path), each[0].score))
        yield f"\n{title}:\n{vote.score:.2f}  {fact.head}  {fact.relation}  {fact.tail}  ({vote.reason})"
        yield from (f"      “{sentence}”" for sentence in [step.sentence for step in ground.path] or [ground.sentence])


if __name__ == "__main__":
    print("\nTeaching a scratch knowledge base from docs/demo.", flush=True)
    with TemporaryDirectory() as folder, KnowledgeBase(folder) as scratch:
        print(*demonstrate(scratch), sep="\n")
