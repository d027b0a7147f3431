"""Plain questions about a sample of the news: is the fact that answers each one the first that is given?"""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from asking.passages import lines
from kbbuilder import KnowledgeBase
from kbbuilder.records import Document
from kbbuilder.records.results import Fact

STORIES = 150
MEASURED = Path(__file__).with_name("news-measured.txt")

Pattern = list[str]


def stories(news: Path) -> list[Document]:
    found = [each for file in sorted(news.glob("*.jsonl")) for each in lines(file)]
    found.sort(key=lambda each: hashlib.sha256(each["text"].encode()).hexdigest())
    return [
        Document.of_record("news", each["id"], each["text"], title=each["title"], date=each["date"])
        for each in found[:STORIES]
    ]


def questions(path: Path) -> dict[str, list[Pattern]]:
    rows = (line.partition(" =") for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))
    return {
        question: [each.strip().split(" > ") for each in answers.split("|") if each.strip()]
        for question, _, answers in rows
    }


def fits(fact: Fact, patterns: Sequence[Pattern]) -> bool:
    triple = fact.head, fact.relation, fact.tail
    return any(all(wanted in ("*", own) for wanted, own in zip(each, triple, strict=True)) for each in patterns)


def measure(kb: KnowledgeBase, path: Path) -> dict[str, object]:
    """A question counts only if the graph has its fact, or if it is meant to have no answer."""
    every, asked = kb.facts(max_evidence=1), questions(path)
    outcomes = {"right": 0, "wrong": 0, "unanswered": 0}
    for question, patterns in asked.items():
        if not patterns or any(fits(fact, patterns) for fact in every):
            facts = kb.ask(question).facts
            is_right = fits(facts[0], patterns) if facts else not patterns
            outcomes["right" if is_right else "wrong" if facts else "unanswered"] += 1
    counted = sum(outcomes.values())
    return {"score": round(outcomes["right"] / max(counted, 1), 4), **outcomes, "not_in_graph": len(asked) - counted}
