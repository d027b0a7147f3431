"""Turns clauses into tuples: a relation, a subject and the other arguments."""

from collections.abc import Iterable, Iterator

import msgspec

from kbbuilder.extractors.openie.clauses import Clause, Clauses, Kind
from kbbuilder.extractors.openie.spans import Span, Spans
from kbbuilder.records import Sentence

CONFIDENCE: dict[Kind, float] = {
    "main": 0.9,
    "reported": 0.85,
    "relative": 0.8,
    "subordinate": 0.75,
    "apposition": 0.7,
    "participle": 0.65,
    "title": 0.6,
    "gerund": 0.4,
}
MAX_SPLITS = 8
"""A longer list of objects stays one argument."""


class Extraction(msgspec.Struct, frozen=True):
    relation: str
    """The sentence's own words, after a form of "be" where it has no verb."""
    arguments: tuple[Span, ...]
    """Each one's first token and one past its last. The subject comes first, and there is at least one other."""
    confidence: float
    """For ranking. It is not a probability."""


def extractions(sentence: Sentence) -> list[Extraction]:
    """What the sentence says, best first."""
    tree = Clauses(sentence)
    spans = Spans(tree)
    found = (each for clause in tree.all() for each in _tuples(tree, spans, clause))
    return sorted(dict.fromkeys(found), key=lambda each: -each.confidence)


def spelled(sentence: Sentence, tokens: Iterable[int]) -> str:
    """The tokens' words, with a space between those that do not touch in the text."""
    text, end = "", None
    for token in tokens:
        start, word = sentence.starts[token], sentence.words[token]
        text += word if end in (None, start) else f" {word}"
        end = start + len(word)
    return text


def _tuples(tree: Clauses, spans: Spans, clause: Clause) -> Iterator[Extraction]:
    confidence = CONFIDENCE[clause.kind] if clause.asserted else CONFIDENCE[clause.kind] / 2
    if not clause.verb:
        name, noun = clause.subject, clause.complements[0]
        arguments = spans.of(name, without=noun, alone=True), spans.of(noun, without=name)
        yield Extraction(clause.supplied, arguments, confidence)
        return
    verb = clause.verb[-1]
    if not (complements := _arguments(tree, spans, clause)):
        return
    tokens, first = clause.verb, complements[0]
    inner = tree.with_dep(first, "pobj", "pcomp") if tree.is_preposition(first) else []
    if inner and first > verb and len(tree.conjuncts[first]) == 1:
        tokens, first = [*tokens, first], inner[0]
    relation = f"{clause.supplied} {spelled(tree.sentence, tokens)}".strip()
    subject = spans.of(tree.antecedent(clause.subject), without=verb)
    rest = [spans.of(each) for each in complements[1:]]
    listed = tree.listed(first)
    if 1 < len(listed) <= MAX_SPLITS:
        objects = [spans.of(each, alone=True) for each in listed]
    else:
        objects = [spans.of(tree.antecedent(first), without=verb)]
    yield from (Extraction(relation, (subject, each, *rest), confidence) for each in objects)


def _arguments(tree: Clauses, spans: Spans, clause: Clause) -> list[int]:
    """The complements that belong in a tuple, with those that stand before the verb last."""
    verb, words = clause.verb[-1], tree.sentence.words
    after = [each for each in clause.complements if each > verb]
    is_quoting = not after or tree.lemmas[verb] == "say"
    before = [
        each
        for each in clause.complements
        if each < verb
        and tree.dep[each] != "advcl"
        and (is_quoting or tree.dep[each] != "ccomp")
        and (tree.dep[each] == "dobj" or not tree.tags[each].startswith("W"))
    ]
    close = [each for each in after if tree.dep[each] != "advcl" or words[spans.first[each] - 1] != ","]
    return close + before or after
