"""Subgraphs with the right answers. The labels go here and nowhere else.

Re-DocRED says which facts hold in an article, but not why, so its answers are for pairs. The project's own labels give
every stated fact, so theirs are for paths: what follows from the two steps, and nothing else.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import product
from typing import NamedTuple

import numpy as np
from bench.datasets.compositions import COMPOSITIONS
from bench.datasets.implications import SYMMETRIC
from bench.datasets.model_labelled import STATED, Passage
from bench.datasets.news import document_of
from bench.datasets.redocred import Article, Names
from numpy.typing import NDArray

from gnn_training.stories import Story
from kbbuilder.english.steps import steps_among
from kbbuilder.extractors.starter_gnn.subgraph import COLUMNS, Subgraph, subgraphs
from kbbuilder.records import Document, Neighbourhood, Parse, arcs_of, digest

Analyse = Callable[[Sequence[Document]], list[Parse]]
Triple = tuple[str, str, str]
Cells = NDArray[np.bool_]


class Lesson(NamedTuple):
    graph: Subgraph
    is_article: bool
    answers: Cells
    asked: Cells
    """(pairs, relations) each."""
    route_answers: Cells
    routes_asked: Cells
    """(routes, relations) each."""
    wrong: Cells
    """For each of the graph's rivals: whether the step that it may contradict is a mistake."""


class Facts:
    """Labelled facts, between our entities."""

    def __init__(self, facts: Iterable[Triple]) -> None:
        self._names: dict[tuple[str, str], set[str]] = defaultdict(set)
        for head, name, tail in facts:
            self._names[head, tail].add(name)
            self._names[tail, head].add(name if name in SYMMETRIC else f"~{name}")

    def between(self, ends: tuple[str, str]) -> Set[str]:
        return self._names.get(ends, set())

    def wrong(self, graph: Subgraph) -> Cells:
        steps = (graph.steps[at] for at, _ in graph.rivals)
        return np.array([each.readings[0].relation not in self.between((each.head, each.tail)) for each in steps], bool)

    def of_article(self, graph: Subgraph, checked: Set[str]) -> Lesson:
        answers, asked = np.zeros_like(graph.fitting), np.zeros_like(graph.fitting)
        asked[graph.route_pairs] = graph.fitting[graph.route_pairs] & np.isin(list(COLUMNS), list(checked))
        for pair in range(len(answers)):
            answers[pair, [COLUMNS[name] for name in self.between(graph.ends(pair)) & checked]] = True
        none = np.zeros((len(graph.route_pairs), len(COLUMNS)), bool)
        return Lesson(graph, True, answers, asked, none, none, self.wrong(graph))

    def of_paths(self, graph: Subgraph, right: "Facts | None" = None) -> Lesson:
        """`right` has those that are no mistakes, if some are."""
        paths, asked = graph.inputs["paths"], graph.fitting[graph.route_pairs]
        answers, none = np.zeros_like(asked), np.zeros_like(graph.fitting)
        asked[len(paths) :] = False
        names = [self.between(graph.ends(pair)) for pair in range(2 * len(graph.best))]
        for route, (first, second, _) in enumerate(paths.tolist()):
            for steps in COMPOSITIONS.keys() & product(names[first], names[second]):
                answers[route, COLUMNS[COMPOSITIONS[steps]]] = True
        return Lesson(graph, False, none, none, answers, asked, (right or self).wrong(graph))


def _between_ours(
    facts: Iterable[tuple[object, str, object]], matches: Iterable[tuple[str, object]]
) -> Iterator[Triple]:
    """`matches` has each of our entities with a labelled one that it stands for."""
    ours = defaultdict(set)
    for entity, labelled in matches:
        ours[labelled].add(entity)
    return ((one, name, other) for head, name, tail in facts for one, other in product(ours[head], ours[tail]))


def graphs_of(documents: Sequence[Document], parses: Sequence[Parse]) -> list[list[Subgraph]]:
    """Those of each document, in a graph that holds just these."""
    arcs = [list(arcs_of(document.kb_id, parse)) for document, parse in zip(documents, parses, strict=True)]
    dates = {entity.kb_id: entity.value for parse in parses for entity in parse.entities if entity.value}
    around = Neighbourhood(steps=steps_among((arc for own in arcs for arc in own), dates), dates=dates)
    return [list(subgraphs(own, around)) for own in arcs]


def from_articles(articles: Sequence[Article], names: Names, analyse: Analyse, *, scattered: bool) -> Iterator[Lesson]:
    parts = [article.scattered() if scattered else {0: article.raw()} for article in articles]
    parses = iter(analyse([document for own in parts for document in own.values()]))
    for article, own in zip(articles, parts, strict=True):
        parsed = {start: next(parses) for start in own}
        matches = ((ours, each) for ours, meant in article.matches(parsed.items()).items() for each in meant)
        facts, checked = Facts(_between_ours(article.gold_facts(names), matches)), {name for name, _ in names.values()}
        graphs = graphs_of([*own.values()], [*parsed.values()])
        yield from (facts.of_article(graph, checked) for each in graphs for graph in each)


def from_passages(passages: Sequence[Passage], analyse: Analyse) -> Iterator[Lesson]:
    """They are read as one graph."""
    documents = list(map(document_of, passages))
    parses, stated = analyse(documents), []
    for passage, parse in zip(passages, parses, strict=True):
        matches = [
            (ours.entity, number)
            for ours in parse.mentions
            if ours.entity and ours.kind in ("name", "date")
            for number, entity in enumerate(passage.entities)
            if any(start < ours.end and ours.start < end for start, end in (*entity.names, *entity.adjectives))
        ]
        own = ((fact.head, fact.relation, fact.tail) for fact in passage.facts if fact.status in STATED)
        stated += _between_ours(own, matches)
    facts = Facts(stated)
    return (facts.of_paths(graph) for each in graphs_of(documents, parses) for graph in each)


def from_stories(told: Sequence[Story], analyse: Analyse) -> Iterator[Lesson]:
    """A story is one document, or is cut into documents of a sentence or two."""
    parts = []
    for number, story in enumerate(told):
        size = (len(story.sentences) or 1, 1, 2)[number % 3]
        texts = [" ".join(story.sentences[at : at + size]) for at in range(0, len(story.sentences), size)]
        parts.append([Document(digest(number, text), text, "story", text) for text in texts])
    parses = iter(analyse([document for own in parts for document in own]))
    for story, documents in zip(told, parts, strict=True):
        parsed = [next(parses) for _ in documents]
        entities = (entity for parse in parsed for entity in parse.entities)
        matches = [(each.kb_id, name) for each in entities for name in story.names if _bare(name) == _bare(each.name)]
        told_facts, right = (Facts(_between_ours(own, matches)) for own in (story.facts, story.facts - story.mistakes))
        yield from (told_facts.of_paths(graph, right) for each in graphs_of(documents, parsed) for graph in each)


def _bare(name: str) -> str:
    return name.strip('"').lower().removeprefix("the ")
