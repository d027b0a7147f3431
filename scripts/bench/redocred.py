"""Measures entity resolution, and facts from raw text, on Re-DocRED.

entities: the gold mentions go in, and their grouping is scored by B-cubed F1, beside exact-string matching.
raw: only the text goes in. A fact is right when its entities have mentions that overlap a gold pair of its relation.
broad: the same over the 39 relations of relation-map.json, stated and inferred. The baseline is the stated facts alone.
scattered: as broad, but each sentence is a document of its own, under its article's title, all in one graph.
  Both also give the starter GNN's twin that passes no messages, and fixed rules on the stated facts.
gnn: the gold entities go in, and the training articles' facts as a table. All relations count, and so do the facts
  that no path reaches. The baseline is the same network, on the same pairs, without messages between arcs.
"""

import argparse
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from datasets.redocred import RELATIONS, Article, broad_relations, load
from graph_gain import Triple, add_seeds_option, compare
from inference import Whole, beside_baselines, scattered, score_facts
from scoring import b_cubed, scores

from kbbuilder.config import Config, ServerSettings, TextSettings
from kbbuilder.extractors.starter_gnn.voting import WEIGHTS
from kbbuilder.records import Mention
from kbbuilder.server import spacy_pipeline
from kbbuilder.text import Analyser

TWIN = Path(__file__).with_name("no_messages.onnx")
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


def raw(articles: Sequence[Article]) -> dict[str, object]:
    names = {code: (name, False) for code, name in RELATIONS.items()}
    with_coreference, without = (Whole(articles, each) for each in (True, False))
    baseline = score_facts(without.matches, without.facts().stated, names)["score"]
    return {**score_facts(with_coreference.matches, with_coreference.facts().stated, names), "baseline": baseline}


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
    parser.add_argument("--method", choices=[*METHODS, "broad", "scattered", "gnn"], default="raw")
    parser.add_argument("--test", type=Path, default=Path("dev.json"), help="a path, or a file's name in that folder")
    parser.add_argument("--limit", type=int, help="use only the first articles")
    parser.add_argument("--networks", type=Path, nargs="+", default=[WEIGHTS], help="starter GNNs to average over")
    parser.add_argument("--twins", type=Path, nargs="+", default=[TWIN], help="the same, trained with --no-messages")
    add_seeds_option(parser)
    options = parser.parse_args()
    folder = options.data / "redocred" if (options.data / "redocred").is_dir() else options.data
    articles = load(options.test if options.test.is_file() else folder / options.test)[: options.limit]
    if options.method == "gnn":
        figures = gnn(load(folder / "train.json"), articles, options.seeds)
    elif options.method == "broad":
        figures = beside_baselines(Whole(articles), broad_relations(folder.parent), options.networks, options.twins)
    elif options.method == "scattered":
        with scattered(articles) as graph:
            figures = beside_baselines(graph, broad_relations(folder.parent), options.networks, options.twins)
    else:
        figures = METHODS[options.method](articles)
    print(json.dumps({"method": options.method, **figures}))


if __name__ == "__main__":
    main()
