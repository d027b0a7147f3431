"""The baseline: a pattern is the exact words between two mentions, as in DIPRE (Brin, 1998)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from datasets.scierc import overlap
from few_shot.teaching import Found, Marked, Span

from kbbuilder.config import Relation, ServerSettings, TextSettings
from kbbuilder.records import Document, arcs_of
from kbbuilder.server import spacy_pipeline
from kbbuilder.text import Analyser

ROUNDS = 3
MAX_WORDS = 10

Pattern = tuple[bool, str]
"""Whether the tail comes first, and the words between."""


@dataclass(frozen=True)
class Instance:
    document: str
    pattern: Pattern
    spans: tuple[Span, Span]
    types: tuple[str, str]
    pair: tuple[str | None, str | None]


def instances(documents: Sequence[Document], *, concepts: bool = False) -> list[Instance]:
    settings = TextSettings(concepts=concepts)
    parses = Analyser(settings, spacy_pipeline(settings.pipeline, ServerSettings())).analyse(documents)
    found = []
    for document, parse in zip(documents, parses, strict=True):
        for arc in arcs_of(document.kb_id, parse, unresolved=True):
            words = arc.sentence.words[arc.head.stop : arc.tail.first]
            for inverse in (False, True) if len(words) <= MAX_WORDS else ():
                head, tail = arc.arguments(inverse)
                spans, pattern = ((head.start, head.end), (tail.start, tail.end)), (inverse, " ".join(words).lower())
                found.append(Instance(document.id, pattern, spans, (head.type, tail.type), (head.entity, tail.entity)))
    return found


def bootstrapped(relation: Relation, examples: Iterable[Marked], corpus: Sequence[Instance]) -> dict[Pattern, float]:
    """Patterns of earlier rounds rank first, and within a round those seen with more known pairs."""
    corpus = [each for each in corpus if relation.accepts(*each.types)]
    marked = [(example.document.id, example.head, example.tail) for example in examples]
    hits = [
        each
        for id, head, tail in marked
        for each in corpus
        if each.document == id and overlap(each.spans[0], head) and overlap(each.spans[1], tail)
    ]
    patterns: dict[Pattern, float] = {}
    for number in range(ROUNDS):
        for pattern, count in Counter(each.pattern for each in hits).items():
            patterns.setdefault(pattern, (ROUNDS - number - 1 / (1 + count)) / ROUNDS)
        known = {each.pair for each in corpus if each.pattern in patterns and all(each.pair)}
        hits = [each for each in corpus if each.pair in known]
    return patterns


def matches(
    relations: Mapping[str, Relation], patterns: Mapping[str, Mapping[Pattern, float]], texts: Iterable[Instance]
) -> Found:
    found: Found = defaultdict(list)
    for each in texts:
        for name, relation in relations.items():
            if each.pattern in patterns[name] and relation.accepts(*each.types):
                found[each.document].append((name, *each.spans, patterns[name][each.pattern]))
    return found
