"""Multi-hop questions: is every passage that a question needs among the first eight?"""

import json
import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from kbbuilder import KnowledgeBase
from kbbuilder.records import Document

TOP = 8
K1, B = 1.5, 0.75


def lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def documents(passages: Path, titles: bool) -> list[Document]:
    return [
        Document.of_record("passages", each["id"], each["text"], title=each.get("title") if titles else None)
        for each in lines(passages)
    ]


def bm25(corpus: Sequence[Document]) -> Callable[[str], list[str]]:
    counts = {each.id: Counter(re.findall(r"\w+", f"{each.title or ''} {each.text}".lower())) for each in corpus}
    holders = Counter(word for own in counts.values() for word in own)
    mean = sum(own.total() for own in counts.values()) / len(counts)
    norms = {name: K1 * (1 - B + B * own.total() / mean) for name, own in counts.items()}

    def search(question: str) -> list[str]:
        words = re.findall(r"\w+", question.lower())
        idf = {word: math.log(1 + (len(counts) - holders[word] + 0.5) / (holders[word] + 0.5)) for word in words}
        scores = {
            name: sum(idf[word] * own[word] / (own[word] + norms[name]) for word in words if word in own)
            for name, own in counts.items()
        }
        return sorted(scores, key=lambda name: -scores[name])[:TOP]

    return search


def measure(kb: KnowledgeBase, corpus: Sequence[Document], questions: Sequence[dict[str, Any]]) -> dict[str, float]:
    def share(search: Callable[[str], list[str]]) -> float:
        return round(sum({*each["needs"]} <= {*search(each["question"])} for each in questions) / len(questions), 4)

    ours = share(lambda question: [each.document for each in kb.ask(question, TOP).passages])
    return {"score": ours, "baseline": share(bm25(corpus)), "questions": len(questions)}
