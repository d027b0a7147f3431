"""Turns patterns into rules. A phrase is parsed with names in its slots, and its structure is the rule."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from kbbuilder.config import Relation
from kbbuilder.extractors.patterns.descriptions import Edge
from kbbuilder.extractors.patterns.kinds import FINE_TYPES
from kbbuilder.extractors.patterns.rules import GraphRule, Link, Node, Rule, WordRule
from kbbuilder.extractors.patterns.structure import Structure
from kbbuilder.extractors.patterns.syntax import Term, Wording, wordings
from kbbuilder.extractors.patterns.tree import spelling
from kbbuilder.records import Document, Parse, Tag

_PLACEHOLDERS = {
    "PERSON": ("John", "Mary", "David"),
    "ORG": ("Microsoft", "Google", "Boeing"),
    "GPE": ("London", "Canada", "Chicago"),
    "LOC": ("Europe", "Asia", "Africa"),
    "NORP": ("Canadian", "Italian", "Mexican"),
    "DATE": ("1990", "1995", "1998"),
    "ROLE": ("teacher", "lawyer", "engineer"),
    "CONCEPT": ("software", "analysis", "equipment"),
}
_SLOTS = ("head", "tail", "other")
_FUNCTION_TAGS = {"DT", "PRP$", "POS", "TO", "WP", "WDT", "CC", "HYPH", "IN", "RP", ",", ".", ":", "-LRB-", "-RRB-"}
_PREPOSITIONS = {"with", "to", "in", "on", "for", "at", "from", "against", "into"}
_PRESENT_TENSE = re.compile(r"(?!was$)[a-z]+[^si]s")
_ARTICLES = {"a", "an", "the"}


@dataclass(frozen=True)
class _Example:
    """A wording as a sentence, with the offset of each term."""

    document: Document
    starts: tuple[int, ...]


def compile_rules(
    relations: Mapping[str, Relation], analyse: Callable[[Sequence[Document]], list[Parse]]
) -> list[Rule]:
    rules: list[Rule] = []
    phrases = []
    for name, relation in relations.items():
        for pattern in relation.patterns:
            for wording in wordings(name, pattern):
                if wording.links:
                    rules.append(_explicit(name, wording))
                elif any(term.is_gap for term in wording.terms):
                    rules.append(_word_rule(name, wording, [set() for _ in wording.terms], backs_up=False))
                else:
                    phrases.append((name, wording, _example(relation, wording, 0)))
    parses = analyse([example.document for _, _, example in phrases]) if phrases else []
    structures = [Structure(parse.sentences[0]) if len(parse.sentences) == 1 else None for parse in parses]
    lemmas = [_lemmas(example, parse) for (_, _, example), parse in zip(phrases, parses, strict=True)]
    _lemmatise_choices(relations, phrases, lemmas, analyse)
    for (name, wording, example), structure, known in zip(phrases, structures, lemmas, strict=True):
        graph_rule = _plain_clause(name, wording, known)
        if structure and not graph_rule:
            graph_rule = _graph_rule(name, wording, example, structure, known)
        rules += [graph_rule] if graph_rule else []
        rules.append(_word_rule(name, wording, known, backs_up=graph_rule is not None))
    return rules


def _example(relation: Relation, wording: Wording, choice: int) -> _Example:
    text, starts, tags = "", [], []
    for term in wording.terms:
        text += " " if term.spaced and text else ""
        starts.append(len(text))
        if not term.slot:
            text += term.words[choice if choice < len(term.words) else 0]
            continue
        declared = {"head": relation.head, "tail": relation.tail}.get(term.slot)
        kind = (term.types or declared or ("ORG",))[0]
        kind = FINE_TYPES.get(kind, kind)
        text += _PLACEHOLDERS.get(kind, _PLACEHOLDERS["ORG"])[_SLOTS.index(term.slot)]
        tags.append(Tag(starts[-1], len(text), f"U-{kind}"))
    text = text[0].upper() + text[1:] + ("" if text.endswith(".") else ".")
    return _Example(Document.of_text(text, tuple(tags), fully_tagged=True), tuple(starts))


def _lemmas(example: _Example, parse: Parse) -> list[set[str]]:
    """For each term, its lemma if that is not how it is spelt."""
    found = {
        start: {lemma}
        for sentence in parse.sentences
        for start, word, lemma in zip(sentence.starts, sentence.words, sentence.lemmas, strict=True)
        if lemma != word.lower()
    }
    return [set(found.get(start, ())) for start in example.starts]


def _lemmatise_choices(
    relations: Mapping[str, Relation],
    phrases: Sequence[tuple[str, Wording, _Example]],
    lemmas: Sequence[list[set[str]]],
    analyse: Callable[[Sequence[Document]], list[Parse]],
) -> None:
    """Where a choice's first word is inflected the others are too, and each needs a parse to find its lemma."""
    variants = []
    for (name, wording, _), known in zip(phrases, lemmas, strict=True):
        most = max((len(term.words) for term, lemma in zip(wording.terms, known, strict=True) if lemma), default=0)
        variants += [(known, _example(relations[name], wording, choice)) for choice in range(1, most)]
    parses = analyse([example.document for _, example in variants]) if variants else []
    for (known, example), parse in zip(variants, parses, strict=True):
        for lemmas_so_far, more in zip(known, _lemmas(example, parse), strict=True):
            lemmas_so_far |= more


def _node(term: Term, lemmas: set[str]) -> Node:
    words = {spelling(word) for word in term.words}
    # "founded" must not answer to the spelling "found", nor "found" to the lemma of "founded".
    keys = {f"={word}" for word in words} | (lemmas or words) | {word for word in words if "-" in word}
    return Node(frozenset(keys if words else ()), term.slot, frozenset(term.types))


def _explicit(relation: str, wording: Wording) -> GraphRule:
    links = [Link(place, frozenset(labels), down, place + 1) for place, (labels, down) in enumerate(wording.links)]
    return GraphRule.of(relation, wording, [_node(term, set()) for term in wording.terms], links)


def _plain_clause(relation: str, wording: Wording, lemmas: Sequence[set[str]]) -> GraphRule | None:
    """Reads "{head} funds {tail}" and "{head} partners with {tail}" itself, since the parser often sees no verb."""
    subject, verb, *rest = wording.terms
    if not (subject.slot and verb.spaced and rest and rest[-1].slot and len(rest) <= 2):
        return None
    labels = {word.lower() for word in rest[0].words} if len(rest) == 2 else {"obj"}
    is_present = verb.words and all(_PRESENT_TENSE.fullmatch(word) for word in verb.words)
    if not is_present or not labels or not labels <= {"obj", *_PREPOSITIONS}:
        return None
    nodes = [_node(subject, set()), _node(verb, lemmas[1]), _node(rest[-1], set())]
    labels |= {"time"} if labels & {"in", "on"} else set()
    links = [Link(1, frozenset(["subj"]), True, 0), Link(1, frozenset(labels), True, 2)]
    return GraphRule.of(relation, wording, nodes, links)


def _word_rule(relation: str, wording: Wording, lemmas: Sequence[set[str]], *, backs_up: bool) -> WordRule:
    nodes = []
    for term, known in zip(wording.terms, lemmas, strict=True):
        if len(term.words) == 1 and len(parts := re.split(r"\b(-)\b", term.words[0])) > 1:
            nodes += [_node(Term((part,)), set()) for part in parts]
        elif term.slot or term.is_gap or not _ARTICLES.issuperset(word.lower() for word in term.words):
            nodes.append(_node(term, known))
    return WordRule(relation, wording, tuple(nodes), backs_up)


def _graph_rule(
    relation: str, wording: Wording, example: _Example, structure: Structure, lemmas: Sequence[set[str]]
) -> GraphRule | None:
    """None if the structure leaves out a word that matters, so that the rule would say less than the phrase."""
    tokens = {start: token for token, start in enumerate(structure.sentence.starts)}
    if not all(start in tokens for start in example.starts):
        return None
    nodes: dict[int, Node] = {}
    prepositions: dict[str, frozenset[str]] = {}
    for term, start, known in zip(wording.terms, example.starts, lemmas, strict=True):
        node = structure.node[tokens[start]]
        if term.slot:
            nodes[node] = _node(term, known)
        elif structure.tags[node] == "IN":
            prepositions[structure.lemmas[node]] = frozenset(word.lower() for word in term.words)
        elif not _is_function_word(structure, node):
            own = _node(term, known)
            nodes[node] = Node(own.keys | set(structure.keys.get(node, ())[:1]))
    if not {"head", "tail"} <= {node.slot for node in nodes.values()}:
        return None
    places = {node: place for place, node in enumerate(nodes)}
    links = [
        Link(places[source], prepositions.get(label, frozenset([label])), True, places[target])
        for source, label, target in _spanning_tree(structure, set(nodes))
    ]
    return GraphRule.of(relation, wording, list(nodes.values()), links) if len(links) == len(nodes) - 1 else None


def _is_function_word(structure: Structure, node: int) -> bool:
    if structure.tags[node] == "RP":
        return False
    helper = structure.dep[node] in ("aux", "auxpass") or structure.lemmas[node] == "be"
    return helper or structure.tags[node] in _FUNCTION_TAGS


def _spanning_tree(structure: Structure, nodes: set[int]) -> Iterator[Edge]:
    """Joins the nodes by the edges that the phrase states most directly."""
    joined = {node: {node} for node in nodes}
    for governor, label, dependent in structure.edges:
        if governor in nodes and dependent in nodes and dependent not in joined[governor]:
            merged = joined[governor] | joined[dependent]
            joined |= dict.fromkeys(merged, merged)
            yield governor, label, dependent
