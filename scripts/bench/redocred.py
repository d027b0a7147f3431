"""Measures entity resolution, and facts from raw text, on Re-DocRED.

entities: the gold mentions go in, and their grouping is scored by B-cubed F1, beside exact-string matching.
raw: only the text goes in. A fact is right when its entities have mentions that overlap a gold pair of its relation.
broad: the same over the 39 relations of relation-map.json, on stated facts alone.
gnn: the gold entities go in, and the training articles' facts as a table. All relations count, and so do the facts
  that no path reaches. The baseline is the same network, on the same pairs, without messages between arcs.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from datasets.implications import SYMMETRIC
from datasets.redocred import RELATIONS, Article, broad_relations, load
from graph_gain import Triple, add_seeds_option, compare
from scoring import b_cubed, scores

import kbbuilder
from kbbuilder.config import Config, ServerSettings, TextSettings
from kbbuilder.records import Mention
from kbbuilder.server import spacy_pipeline
from kbbuilder.text import Analyser

Span = tuple[int, int]
Names = Mapping[str, tuple[str, bool]]
"""By Wikidata property: our relation, and whether it swaps the head and the tail."""
GNN_THRESHOLD = 0.25
"""Chosen on 60 of the training articles."""


def entities(articles: Sequence[Article]) -> dict[str, object]:
    settings = TextSettings()
    analyser = Analyser(settings, spacy_pipeline(settings.pipeline, ServerSettings()))
    parses = analyser.analyse([article.tagged() for article in articles])
    ours, exact = [], []
    for number, (article, parse) in enumerate(zip(articles, parses, strict=True)):
        for index, entity in enumerate(article.entities):
            for gold in entity:
                group = entity_at(parse.mentions, gold.start, gold.end)
                ours.append(((number, index), (number, group or (gold.start, gold.end))))
                exact.append(((number, index), (number, gold.name)))
    return {**b_cubed(ours), "baseline": b_cubed(exact)["score"], "mentions": len(ours)}


def entity_at(mentions: Sequence[Mention], start: int, end: int) -> str | None:
    """The entity of a gold mention. One that is left unresolved counts as a group of its own."""
    named = (each for each in mentions if each.kind in ("name", "date"))
    return next((each.entity for each in named if each.start < end and start < each.end), None)


def predicted_facts(articles: Sequence[Article], coreference: bool) -> dict[str, dict[tuple, tuple[set, set]]]:
    """By article and fact, the spans of all the mentions of its head and of its tail."""
    settings = TextSettings(coreference=coreference)
    documents = [article.raw() for article in articles]
    analyser = Analyser(settings, spacy_pipeline(settings.pipeline, ServerSettings()))
    spans: dict[tuple[str, str | None], set[Span]] = defaultdict(set)
    for document, parse in zip(documents, analyser.analyse(documents), strict=True):
        for mention in (mention for sentence in parse.sentences for mention in sentence.mentions):
            spans[document.id, mention.entity].add((mention.start, mention.end))
    facts: dict[str, dict[tuple, tuple[set, set]]] = defaultdict(dict)
    with TemporaryDirectory() as folder:
        Path(folder, "kbbuilder.toml").write_text(f"[text]\ncoreference = {str(coreference).lower()}\n")
        for found in kbbuilder.KnowledgeBase(Path(folder)).predict_documents(documents, on_refusal=print):
            head, tail = found.head.entity_id, found.tail.entity_id
            if head and tail and not found.inferred:
                head, tail = sorted((head, tail)) if found.relation in SYMMETRIC else (head, tail)
                facts[found.document][head, found.relation, tail] = (
                    spans[found.document, head],
                    spans[found.document, tail],
                )
    return facts


def gold_facts(article: Article, names: Names) -> set[tuple[int, str, int]]:
    """A symmetric fact counts once, and a member is not also a part."""
    mapped = ((head, *names[code], tail) for head, code, tail in article.facts if code in names)
    facts = {(t, name, h) if swaps and name not in SYMMETRIC else (h, name, t) for h, name, swaps, t in mapped}
    facts -= {
        (head, "part_of", tail) for head, name, tail in facts if name in ("member_of", "member_of_party", "plays_for")
    }
    return {(min(h, t), name, max(h, t)) if name in SYMMETRIC else (h, name, t) for h, name, t in facts}


def overlapped(article: Article, spans: Iterable[Span]) -> set[int]:
    return {
        index
        for start, end in spans
        for index, entity in enumerate(article.entities)
        if any(mention.start < end and start < mention.end for mention in entity)
    }


def score_facts(articles: Sequence[Article], names: Names, coreference: bool = True) -> dict[str, Any]:
    facts, relations = predicted_facts(articles, coreference), sorted({name for name, _ in names.values()})
    right, predicted, found, wanted = (Counter[str]() for _ in range(4))
    for article in articles:
        gold, hit = gold_facts(article, names), set()
        for (_, relation, _), (head_spans, tail_spans) in facts[article.title].items():
            heads, tails = overlapped(article, head_spans), overlapped(article, tail_spans)
            claims = {(head, relation, tail) for head in heads for tail in tails}
            if relation in SYMMETRIC:
                claims |= {(tail, relation, head) for head, _, tail in claims}
            right[relation] += bool(claims & gold)
            predicted[relation] += 1
            hit |= claims & gold
        found.update(fact[1] for fact in hit)
        wanted.update(fact[1] for fact in gold)

    def of(*own: str) -> dict[str, float]:
        hits, given, got, asked = (sum(counts[name] for name in own) for counts in (right, predicted, found, wanted))
        return {**scores(hits / max(1, given), got / max(1, asked)), "predicted": given, "gold": asked}

    return {**of(*relations), "relations": {name: of(name) for name in relations}}


def raw(articles: Sequence[Article]) -> dict[str, object]:
    names = {code: (name, False) for code, name in RELATIONS.items()}
    return {**score_facts(articles, names), "baseline": score_facts(articles, names, coreference=False)["score"]}


def triples(articles: Sequence[Article]) -> set[Triple]:
    return {(each.entity_id(h), code, each.entity_id(t)) for each in articles for h, code, t in each.facts}


def gnn(training: Sequence[Article], articles: Sequence[Article], seeds: int) -> dict[str, object]:
    known, gold = triples(training), triples(articles)

    def score(confidences: Mapping[Triple, float]) -> dict[str, float]:
        def at(threshold: float) -> dict[str, float]:
            found = {triple for triple, confidence in confidences.items() if confidence >= threshold}
            return scores(len(found & gold) / max(1, len(found)), len(found & gold) / len(gold))

        shipped = at(Config().min_confidence)
        best = max(at(step / 20)["score"] for step in range(1, 20))
        return {
            **at(GNN_THRESHOLD),
            "best_f1": best,
            "shipped_f1": shipped["score"],
            "shipped_precision": shipped["precision"],
        }

    tables = "".join(f"[relations.{code}]\nhypothetical = true\n" for code in sorted({code for _, code, _ in known}))
    taught, asked = ([article.with_entities() for article in own] for own in (training, articles))
    return compare(tables, taught, known, asked, score, seeds)


METHODS = {"raw": raw, "entities": entities}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder with train.json and dev.json, or its parent"
    )
    parser.add_argument("--method", choices=[*METHODS, "broad", "gnn"], default="raw")
    parser.add_argument("--test", type=Path, default=Path("dev.json"), help="a path, or a file's name in that folder")
    parser.add_argument("--limit", type=int, help="use only the first articles")
    add_seeds_option(parser)
    options = parser.parse_args()
    folder = options.data / "redocred" if (options.data / "redocred").is_dir() else options.data
    articles = load(options.test if options.test.is_file() else folder / options.test)[: options.limit]
    if options.method == "gnn":
        figures = gnn(load(folder / "train.json"), articles, options.seeds)
    elif options.method == "broad":
        figures = score_facts(articles, broad_relations(folder.parent))
    else:
        figures = METHODS[options.method](articles)
    print(json.dumps({"method": options.method, **figures}))


if __name__ == "__main__":
    main()
