"""Finds the passages that a question needs, in two rounds.

The first takes the documents that hold its words, those that are about the entities that it names, and those that state
its facts. The second goes on from the best of these, through the entities that they mention and that facts lead to, to
the passages about those. The weights were chosen on HotpotQA.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kbbuilder.english.questions import is_content, words_in
from kbbuilder.english.word_vectors import stem
from kbbuilder.graph import Transaction, asking
from kbbuilder.graph.asking import Hit, Named
from kbbuilder.records.answers import Passage
from kbbuilder.records.parses import VALUES
from kbbuilder.records.results import Evidence, Fact
from kbbuilder.usecases.querying.asking.candidates import Candidate, as_written, candidates_in, name_form
from kbbuilder.usecases.querying.asking.fact_search import Found, Lead
from kbbuilder.usecases.querying.asking.names import Name, Question
from kbbuilder.usecases.querying.asking.stretches import searchable

SPARE_DOCUMENTS = 4
SEEDS = 4
"""The passages from which the second round starts."""
BRIDGES = 16
"""The entities that it goes through."""
CONTEXT_CHARS = 60
"""The words so far before a name say what it is to its passage: "directed by"."""

# The words of the question give a passage at most 1. These are added, for opening a document about something that the
# question names, for only mentioning it, and for stating the best fact.
ABOUT, MENTION, STATEMENT = 1.0, 0.2, 1.5
# Shares of the best score, for the second round. A bridge is cued if a fact or the question's words lead to it.
UNCUED, BRIDGE_ABOUT, BRIDGE_MENTION, NEW_WORDS = 0.5, 0.9, 0.2, 0.6
OWN_SCORE = 0.3
LEAST_SHARE = 0.15
"""Of the weight of the question's words, for a passage that no entity leads to, or that only mentions a bridge."""
SAME_DOCUMENT = 0.6
"""What is left of its score when a better passage comes from its document."""


class _Bridge(NamedTuple):
    worth: float
    lead: Lead
    seed: Candidate
    is_by_fact: bool = False


class PassageSearch:
    def __init__(self, tx: Transaction, question: Question, names: Sequence[Name], limit: int) -> None:
        self._tx, self._question, self._limit = tx, question, limit
        self._groups = [name.entities for name in names if name.entities]
        self._entities = [entity for group in self._groups for entity in group]
        spelt = (word for group in self._groups for word in words_in(group[0].name))
        self._words = [word for word in dict.fromkeys([*question.words, *spelt]) if is_content(word) or word.isdigit()]
        self._terms = set(map(_term, self._words))
        named = {word for name in names for word in question.words[name.first : name.stop]}
        self._cues = {_term(word) for word in question.words if is_content(word) and word not in named}
        unknown = (question.words[name.first : name.stop] for name in names if not name.entities)
        self._unknown = [self._terms & {*map(_term, words)} for words in unknown]
        self._pool: dict[str, list[Candidate]] = {}
        self._weights: dict[bytes, float] = {}

    def run(self, found: Found) -> list[Passage]:
        self._first_round(found.facts[: self._limit])
        ranked = sorted(self._candidates(), key=lambda each: -each.score)
        if seeds := [each for each in ranked[:SEEDS] if each.score > 0]:
            self._second_round(self._bridges(seeds, found.leads), seeds[0].score)
        for own in self._pool.values():
            for each in sorted(own, key=lambda each: -each.score)[1:]:
                each.score *= SAME_DOCUMENT
        distinct: dict[str, Candidate] = {}
        for each in sorted(self._candidates(), key=lambda each: (-each.score, each.document.kb_id, each.start)):
            if each.score > 0 and len(distinct) < self._limit:
                distinct.setdefault(each.text, each)
        return [each.passage() for each in distinct.values()]

    def _candidates(self) -> Iterator[Candidate]:
        return (each for own in self._pool.values() for each in own)

    def _add(self, hits: Sequence[Hit], sentences: Sequence[Evidence] = ()) -> None:
        for document, _, _ in hits:
            if document.kb_id not in self._pool:
                places = (each.head[0] for each in sentences if each.document == document.id)
                self._pool[document.kb_id] = candidates_in(document, self._terms, self._limit, places)

    def _cover(self, terms: set[bytes]) -> float:
        return math.fsum(map(self._weights.__getitem__, terms))

    def _first_round(self, facts: Sequence[Fact]) -> None:
        stated = [(fact, each) for fact in facts for each in fact.evidence[:1] or fact.path]
        sentences = [each for _, each in stated]
        count, cited = self._limit + SPARE_DOCUMENTS, [fact.kb_id for fact in facts]
        hits = asking.documents_for(self._tx, self._words, self._question.phrases(), count, self._entities, cited)
        self._add(hits, sentences)
        self._score_words(hits)
        asked = name_form(self._question.text.replace("(", " "))
        for hit in hits:
            for each in self._pool[hit.document.kb_id]:
                gains = [_gain(each, group, hit) for group in self._groups]
                gain, entity = max(gains, default=(0, None))
                is_named = any(subject in asked and subject.count(b" ") > 2 for subject in each.subjects)
                each.score += sum(own for own, _ in gains) + is_named * max(ABOUT - gain, 0)
                each.via = (entity.name,) if entity and gain else ()
                for place, (fact, sentence) in enumerate(stated):
                    if sentence.document == each.document.id and each.start <= sentence.head[0] < each.end:
                        each.score += STATEMENT / (1 + place)
                        is_backwards = any(entity.kb_id == fact.tail_id for entity in self._entities)
                        each.via = each.via or ((fact.tail, fact.head) if is_backwards else (fact.head, fact.tail))
                        break
                if not (each.via or is_named or self._has_enough(each)):
                    each.score = 0

    def _has_enough(self, each: Candidate) -> bool:
        """Whether its words alone make it fit. If the graph has none of the question's names, it needs one of them."""
        if self._unknown and not self._groups:
            return any(terms <= each.terms for terms in self._unknown)
        has_several = len(each.terms) >= min(2, len(self._terms) - (not self._groups))
        return has_several and self._cover(each.terms) >= LEAST_SHARE * self._cover(self._terms)

    def _score_words(self, hits: Sequence[Hit]) -> None:
        """Half is the document's BM25, and half the passage's terms, weighed by their rarity among the candidates."""
        candidates = list(self._candidates())
        for term in self._terms:
            holders = sum(term in each.terms for each in candidates)
            self._weights[term] = math.log(1 + (len(candidates) + 1) / (holders + 0.5))
        best_hit = max((hit.score for hit in hits), default=0) or 1
        best_cover = max((self._cover(each.terms) for each in candidates), default=0) or 1
        for hit in hits:
            own = self._pool[hit.document.kb_id]
            covers = [self._cover(each.terms) for each in own]
            for each, cover in zip(own, covers, strict=True):
                share = cover / max(covers) if any(covers) else each.is_opening
                each.score = (share * hit.score / best_hit + cover / best_cover) / 2

    def _bridges(self, seeds: Sequence[Candidate], leads: Sequence[Lead]) -> list[_Bridge]:
        found = [_Bridge(_rarity(lead.entity), lead, seeds[0], True) for lead in leads]
        mentioned = asking.mentioned(self._tx, [(each.document.kb_id, each.text) for each in seeds])
        for seed, own in zip(seeds, mentioned, strict=True):
            is_asked_about = any(seed.aboutness(entity) == 1 for entity in self._entities)
            standing = (seed.score / seeds[0].score) ** (1 if is_asked_about else 2)
            for entity, name in own:
                at = seed.text.find(name)
                context = searchable(seed.text[max(0, at - CONTEXT_CHARS) : at]) + b" "
                worth = standing * _rarity(entity) * (1 if any(cue in context for cue in self._cues) else UNCUED)
                found.append(_Bridge(worth, Lead(seed.via, entity), seed))
        best: dict[Named, _Bridge] = {}
        for bridge in sorted(found, key=lambda each: -each.worth):
            if bridge.lead.entity.type not in VALUES and bridge.lead.entity not in self._entities:
                best.setdefault(bridge.lead.entity, bridge)
        return list(best.values())[:BRIDGES]

    def _second_round(self, bridges: Sequence[_Bridge], top: float) -> None:
        hits = asking.documents_about(self._tx, [each.lead.entity for each in bridges]) if bridges else []
        self._add(hits)
        linked = {hit.document.kb_id: hit.entities for hit in hits}
        total = self._cover(self._terms) or 1
        longest_words = [max(as_written(each.lead.entity.name).split(), key=len, default=b"") for each in bridges]
        for each in self._candidates():
            own_score, in_document = each.score, linked.get(each.document.kb_id, ())
            for (worth, (via, entity), seed, is_by_fact), word in zip(bridges, longest_words, strict=True):
                if each is seed or not (word in each.form or entity.kb_id in in_document):
                    continue
                new_words = self._cover(each.terms - seed.terms) / total
                is_mentioned = (is_by_fact or new_words >= LEAST_SHARE) and each.mentions(entity, in_document)
                if near := max(BRIDGE_ABOUT * each.aboutness(entity), BRIDGE_MENTION * is_mentioned):
                    score = top * math.tanh(worth * (near + NEW_WORDS * new_words) + OWN_SCORE * own_score / top)
                    if score > each.score:
                        each.score, each.via = score, (*via, entity.name)


def _gain(each: Candidate, namesakes: Sequence[Named], hit: Hit) -> tuple[float, Named]:
    """Of namesakes, a passage has those that the graph links it to, or else the best-known."""
    meant = [entity for entity in namesakes if entity.kb_id in hit.entities] or namesakes[:1]
    return max(
        (_rarity(entity) * max(ABOUT * each.aboutness(entity), MENTION * each.mentions(entity, hit.entities)), entity)
        for entity in meant
    )


def _rarity(entity: Named) -> float:
    """A name that many documents have says less of any of them."""
    return 1 / math.sqrt(1 + math.log(max(entity.documents / 3, 1)))


def _term(word: str) -> bytes:
    """A stem matches any word that starts with it, unless it is short."""
    if len(stem(word)) > 3:
        return searchable(stem(word))
    return searchable(word.removesuffix("s")) if len(word) > 3 else searchable(word) + b" "
