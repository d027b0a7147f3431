"""Scores the facts that a default build gives of Re-DocRED's raw text, with and without the starter GNN."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Protocol

from datasets.compositions import PLACES, composed
from datasets.implications import SYMMETRIC
from datasets.redocred import Article, Names
from pace.timing import fresh
from scoring import scores

from kbbuilder import KnowledgeBase
from kbbuilder.config import CONFIG_FILE, ServerSettings, TextSettings
from kbbuilder.extractors.starter_gnn import voting
from kbbuilder.graph import documents
from kbbuilder.server import spacy_pipeline
from kbbuilder.text import Analyser

Triple = tuple[str, str, str]
ByTitle = Mapping[str, set[Triple]]
Matches = Sequence[tuple[Article, Mapping[str, set[int]]]]


class Facts(NamedTuple):
    stated: ByTitle
    believed: ByTitle


class Reader(Protocol):
    matches: Matches

    def facts(self) -> Facts: ...


class Whole:
    """Each article is a document, and is read alone."""

    def __init__(self, articles: Sequence[Article], coreference: bool = True) -> None:
        settings, self._documents = TextSettings(coreference=coreference), [article.raw() for article in articles]
        parses = Analyser(settings, spacy_pipeline(settings.pipeline, ServerSettings())).analyse(self._documents)
        self.matches = [(each, each.matches([(0, parse)])) for each, parse in zip(articles, parses, strict=True)]
        self._config = f"[text]\ncoreference = {str(coreference).lower()}\n"

    def facts(self) -> Facts:
        found = Facts(defaultdict(set), defaultdict(set))
        with TemporaryDirectory() as folder:
            Path(folder, CONFIG_FILE).write_text(self._config)
            for each in KnowledgeBase(folder, workers=1).predict_documents(self._documents, on_refusal=print):
                if each.head.entity_id and each.tail.entity_id:
                    for facts in found[each.inferred :]:
                        facts[each.document].add((each.head.entity_id, each.relation, each.tail.entity_id))
        return found


class Scattered:
    """A fact is judged in each article that gives one of its sentences and mentions both of its entities."""

    def __init__(self, kb: KnowledgeBase, articles: Sequence[Article]) -> None:
        parts = [article.scattered() for article in articles]
        self._kb, self._titles = kb, {each.id: each.title for own in parts for each in own.values()}
        kb.ingest_documents(each for own in parts for each in own.values())
        self.matches = []
        for article, own in zip(articles, parts, strict=True):
            starts = {each.kb_id: start for start, each in own.items()}
            stored = kb._connection.database().read(documents.parses, list(starts))
            self.matches.append((article, article.matches((starts[e.document.kb_id], e.parse) for e in stored)))

    def facts(self) -> Facts:
        self._kb._last_models = None
        self._kb.extract()
        mentioned = {article.title: own.keys() for article, own in self.matches}
        found = Facts(defaultdict(set), defaultdict(set))
        for fact in self._kb.facts():
            for title in {self._titles[each.document] for each in (*fact.evidence, *fact.path)}:
                if {fact.head_id, fact.tail_id} <= mentioned[title]:
                    for facts in found[fact.inferred :]:
                        facts[title].add((fact.head_id, fact.relation, fact.tail_id))
        return found


@contextmanager
def scattered(articles: Sequence[Article]) -> Iterator[Scattered]:
    with fresh(workers=1) as (kb, _):
        yield Scattered(kb, articles)


def score_facts(matches: Matches, facts: ByTitle, names: Names) -> dict[str, Any]:
    relations = sorted({name for name, _ in names.values()})
    right, predicted, found, wanted = (Counter[str]() for _ in range(4))
    for article, meant in matches:
        gold, hit = article.gold_facts(names), set()
        once = {min(each, each[::-1]) if each[1] in SYMMETRIC else each for each in facts.get(article.title, ())}
        for ours, relation, other in once:
            claims = {(head, relation, tail) for head in meant[ours] for tail in meant[other]}
            if relation in SYMMETRIC:
                claims |= {claim[::-1] for claim in claims}
            right[relation] += bool(claims & gold)
            predicted[relation] += 1
            hit |= claims & gold
        found.update(fact[1] for fact in hit)
        wanted.update(fact[1] for fact in gold)

    def of(*own: str) -> dict[str, float]:
        hits, given, got, asked = (sum(counts[name] for name in own) for counts in (right, predicted, found, wanted))
        return {**scores(hits / max(1, given), got / max(1, asked)), "predicted": given, "gold": asked}

    others = of(*(name for name in relations if name != "located_in"))
    return {**of(*relations), "without_located_in": others, "relations": {name: of(name) for name in relations}}


def beside_baselines(reader: Reader, names: Names, networks: Sequence[Path], twins: Sequence[Path]) -> dict[str, Any]:
    """The figures of several networks are means, but those by relation are the first one's."""

    def read_by(weights: Path) -> Facts:
        voting.WEIGHTS = weights
        return reader.facts()

    def mean(runs: Sequence[Mapping[str, Any]]) -> dict[str, float]:
        return {key: round(fmean(run[key] for run in runs), 4) for key in ("score", "precision", "recall")}

    def scored(*runs: ByTitle) -> list[dict[str, Any]]:
        return [score_facts(reader.matches, facts, names) for facts in runs]

    found = [read_by(weights) for weights in networks]
    ours, stated = scored(*(each.believed for each in found)), mean(scored(found[0].stated))
    return {
        **mean(ours),
        "baseline": stated["score"],
        "each": [run["score"] for run in ours],
        "without_located_in": mean([run["without_located_in"] for run in ours]),
        "stated": stated,
        "no_messages": mean(scored(*(read_by(weights).believed for weights in twins))),
        "place_rules": mean(scored({title: composed(own, PLACES) for title, own in found[0].stated.items()})),
        "all_rules": mean(scored({title: composed(own) for title, own in found[0].stated.items()})),
        "relations": ours[0]["relations"],
    }
