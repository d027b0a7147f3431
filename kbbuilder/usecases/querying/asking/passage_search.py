"""Finds the passages that a question needs, in two rounds.

The first takes the documents that hold its words, and those that are about the entities that it names. The second goes
on from the best of these, through the entities that they mention and that facts lead to, to the documents about those.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from kbbuilder.english.questions import is_content, words_in
from kbbuilder.english.spelling import words_of
from kbbuilder.english.word_vectors import stem
from kbbuilder.graph import Transaction, asking
from kbbuilder.graph.asking import Named
from kbbuilder.records import Document
from kbbuilder.records.answers import Passage
from kbbuilder.records.parses import VALUES
from kbbuilder.records.results import Fact
from kbbuilder.usecases.querying.asking.fact_search import Found, Lead
from kbbuilder.usecases.querying.asking.names import Name, Question
from kbbuilder.usecases.querying.asking.stretches import searchable, stretches

import os, json
W = dict(lucene=0.5, about=1.0, mention=0.2, evidence=1.0, seeds=4, bridges=16, hop=0.9, hop_mention=0.25, rest=0.6, cue=0.5, lead=1.0, base=0.5, again=0.6, spare=4, keep=0.3, power=2)

OPENING_WORDS = 12
CONTEXT_CHARS = 60
"""The words so far before a name say what it is to the passage: "directed by"."""


@dataclass
class _Candidate:
    document: Document
    start: int
    end: int
    form: bytes
    """Its text and its document's title, as `searchable` has them."""
    terms: set[bytes]
    """Those of the question that it holds."""
    score: float = 0
    via: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    def mentions(self, entity: Named) -> bool:
        return searchable(entity.name) + b" " in self.form


class PassageSearch:
    def __init__(self, tx: Transaction, question: Question, names: Sequence[Name], limit: int) -> None:
        self._tx, self._limit = tx, limit
        self._entities = [entity for name in names for entity in name.entities]
        self._groups = [name.entities for name in names if name.entities]
        spelt = (word for group in self._groups for word in words_in(group[0].name))
        named = {word for name in names for word in question.words[name.first : name.stop]}
        self._words = [word for word in dict.fromkeys([*question.words, *spelt]) if _is_term(word) or word in named - {"'s"}]
        self._terms = {_term(word) for word in self._words if _is_term(word)}
        self._cues = {_term(word) for word in question.words if _is_term(word) and word not in named}
        self._pool: dict[str, list[_Candidate]] = {}
        self._weights: dict[bytes, float] = {}

    def run(self, found: Found) -> list[Passage]:
        self._first_round(found.facts)
        self._second_round(found.leads)
        ranked = []
        for own in self._pool.values():
            own.sort(key=lambda each: (-each.score, each.start))
            ranked += [(each.score * W["again"] ** bool(place), each) for place, each in enumerate(own) if each.score > 0]
        ranked.sort(key=lambda pair: (-pair[0], pair[1].document.kb_id, pair[1].start))
        distinct: dict[str, _Candidate] = {}
        for _, each in ranked:
            if len(distinct) < self._limit:
                distinct.setdefault(each.text, each)
        return [_passage(each) for each in distinct.values()]

    def _first_round(self, facts: Sequence[Fact]) -> None:
        sentences = [each for fact in facts for each in (fact.evidence or fact.path)[:1]][: self._limit]
        cited = [fact.kb_id for fact in facts[: self._limit]]
        hits = asking.documents_for(self._tx, self._words, self._limit + W["spare"], self._entities, cited)
        candidates = self._added(hit.document for hit in hits)
        for term in self._terms:
            holders = sum(term in each.terms for each in candidates)
            self._weights[term] = math.log(1 + (len(candidates) + 1) / (holders + 0.5)) if holders else 0
        best_hit = max((hit.score for hit in hits), default=0) or 1
        best_cover = max((self._cover(each.terms) for each in candidates), default=0) or 1
        for hit in hits:
            own = self._pool[hit.document.kb_id]
            best_here = max(self._cover(each.terms) for each in own)
            for each in own:
                cover = self._cover(each.terms)
                share = cover / best_here if best_here else each.start == own[0].start
                each.score = W["lucene"] * share * hit.score / best_hit + (1 - W["lucene"]) * cover / best_cover
                for group in self._groups:
                    gain, entity = max((self._nearness(each, e, hit.entities, W["about"], W["mention"]), e) for e in group)
                    each.score += gain * _rarity(entity) ** 0.5
                    each.via += (entity.name,) * bool(gain)
                for place, sentence in enumerate(sentences):
                    if sentence.document == each.document.id and each.start <= sentence.head[0] < each.end:
                        each.score += W["evidence"] / (1 + place)
                        break
                each.via = each.via[:1]

    def _second_round(self, leads: Sequence[Lead]) -> None:
        ranked = sorted((each for own in self._pool.values() for each in own), key=lambda each: -each.score)
        seeds = [each for each in ranked[: W["seeds"]] if each.score > 0]
        if not seeds:
            return
        top, named = seeds[0].score, {entity.kb_id for entity in self._entities}
        led = {lead.entity.kb_id for lead in leads}
        bridges: dict[str, tuple[float, Lead, _Candidate]] = {}
        for lead in leads:
            bridges.setdefault(lead.entity.kb_id, (W["lead"], lead, seeds[0]))
        mentioned = asking.mentioned(self._tx, [(each.document.kb_id, each.text) for each in seeds])
        for seed, own in zip(seeds, mentioned, strict=True):
            for entity, form in own:
                at = seed.text.find(form)
                context = searchable(seed.text[max(0, at - CONTEXT_CHARS) : at])
                worth = W["base"] + W["cue"] * any(cue in context for cue in self._cues)
                worth *= (seed.score / top) ** W["power"] * _rarity(entity) ** 0.5
                if entity.kb_id not in led and not _aboutness(seed, entity) >= 0.8 and worth > bridges.get(entity.kb_id, (0,))[0]:
                    bridges[entity.kb_id] = worth, Lead(seed.via, entity), seed
        usable = [each for key, each in bridges.items() if key not in named and each[1].entity.type not in VALUES]
        best = sorted(usable, key=lambda each: (-each[0], each[1].entity.kb_id))[: W["bridges"]]
        hits = asking.documents_about(self._tx, [lead.entity for _, lead, _ in best]) if best else []
        for each in self._added(hit.document for hit in hits):
            each.score = 0
        linked = {hit.document.kb_id: hit.entities for hit in hits}
        total = self._cover(self._terms) or 1
        for each in (each for own in self._pool.values() for each in own):
            own_score = each.score
            for worth, lead, seed in best:
                nearness = each is not seed and self._nearness(each, lead.entity, linked.get(each.document.kb_id, ()), 1, W["hop_mention"])
                if nearness:
                    rest = self._cover(each.terms - seed.terms) / total
                    score = top * worth * (W["hop"] * nearness + W["rest"] * rest) + W["keep"] * own_score
                    if score > each.score:
                        each.score, each.via = score, (*lead.via, lead.entity.name)

    def _added(self, documents: Iterable[Document]) -> list[_Candidate]:
        """Of each new document, the opening and the stretches that hold most of the question's words."""
        added = []
        for document in documents:
            if document.kb_id not in self._pool:
                title, own = searchable(document.title or ""), []
                for start, end in stretches(document.text):
                    form = searchable(document.text[start:end]) + b" " + (b"" if own else title + b" ")
                    own.append(_Candidate(document, start, end, form, {term for term in self._terms if term in form}))
                counts = {term: sum(term in each.terms for each in own) for term in self._terms} if own[1:] else {}
                own[1:] = sorted(own[1:], key=lambda each: -sum(1 / counts[term] for term in each.terms))[: self._limit]
                self._pool[document.kb_id] = own
                added += own
        return added

    def _cover(self, terms: set[bytes]) -> float:
        return math.fsum(self._weights[term] for term in terms)

    def _nearness(self, each: _Candidate, entity: Named, linked: Iterable[str], about: float, mention: float) -> float:
        """`linked` are the entities that the graph says its document mentions, by whatever name."""
        is_there = each.mentions(entity) or (entity.kb_id in linked and each.end - each.start > len(each.document.text) / 2)
        if not is_there and searchable(entity.name.rpartition(" ")[2]) not in each.form:
            return 0
        return max(about * _aboutness(each, entity), mention * is_there)


def _aboutness(each: _Candidate, entity: Named) -> float:
    """How surely it opens a document about the entity: one that has its name as a title, or among its first words."""
    if each.document.text[: each.start].strip():
        return 0
    name = words_of(entity.name.partition(" (")[0])
    title = words_of((each.document.title or "").partition(" (")[0].replace("_", " "))
    if title == name:
        return 1
    opening = words_of(each.text[:200])[: OPENING_WORDS + len(name)]
    if not (name[0] in opening and name[-1] in opening and (len(name) < 3 or {*name[1:-1]} & {*opening})):
        return 0
    return (0.7 if each.document.title else 0.9) / (1 + opening.index(name[0]) / 3)


def _rarity(entity: Named) -> float:
    """A name that many documents have says little of any of them."""
    return 1 / (1 + math.log(max(entity.documents / 3, 1)))


def _is_term(word: str) -> bool:
    return is_content(word) or word.isdigit()


def _term(word: str) -> bytes:
    """A long stem matches any word that starts with it."""
    return searchable(stem(word)) if len(stem(word)) > 3 else searchable(word.removesuffix("s") if word[3:] else word + " ")


def _passage(each: _Candidate) -> Passage:
    document = each.document
    where = document.title, document.date, document.url, document.page_at(each.start)
    return Passage(document.id, each.text, each.start, each.end, each.via, *where)
