"""Trains the shipped GNN on Re-DocRED's training articles, from raw text, and writes it into the package.

The articles are parsed as any user's would be, so they share entities and their samples hold each other's arcs.
Relations that are not built in are learnt too, as steps towards those that are: a town's country, for a nationality.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import msgspec
from bench.datasets import knowledgenet, redocred

from kbbuilder.config import Config, Relation, ServerSettings, builtin_relations
from kbbuilder.extractors.gnn.description import DESCRIPTION_FILE, WORDS_FILE, describe
from kbbuilder.extractors.gnn.extractor import SHIPPED
from kbbuilder.extractors.gnn.learner import train
from kbbuilder.extractors.learning import Material
from kbbuilder.extractors.linear import LinearModel
from kbbuilder.records import Parse, arcs_of
from kbbuilder.server import spacy_pipeline
from kbbuilder.text import Analyser

REDOCRED = redocred.RELATIONS | {"P27": "nationality", "P551": "lives_in"}
REDOCRED |= dict.fromkeys(("P108", "P463", "P54"), "works_for")
MIN_WEIGHT = 0.025
"""The word model's smaller weights are left out, to keep its file small."""
PLACES = ("GPE", "LOC")
STEPS = {
    "P17": Relation(head=(*PLACES, "ORG", "FAC"), tail=PLACES),
    "P131": Relation(head=(*PLACES, "FAC"), tail=PLACES),
}


def entities_of(article: redocred.Article, parse: Parse) -> dict[int, set[str]]:
    """For each gold entity, ours that have a name or a date in the same place."""
    found = defaultdict(set)
    for mention in (mention for sentence in parse.sentences for mention in sentence.mentions):
        for number, entity in enumerate(
            article.entities if mention.entity and mention.kind in ("name", "date") else ()
        ):
            if any(knowledgenet.overlap((each.start, each.end), (mention.start, mention.end)) for each in entity):
                found[number].add(mention.entity)
    return found


def fit(articles: Sequence[redocred.Article], parses: Sequence[Parse], out: Path) -> None:
    config = Config(relations={**builtin_relations(), **STEPS})
    known = defaultdict(set)
    for article, parse in zip(articles, parses, strict=True):
        ours = entities_of(article, parse)
        for head, code, tail in article.facts:
            known[REDOCRED.get(code, code)].update((one, other) for one in ours[head] for other in ours[tail])
    arcs = [arc for article, parse in zip(articles, parses, strict=True) for arc in arcs_of(article.raw().kb_id, parse)]
    # The articles' facts are nearly complete, so one that is missing counts in full.
    print(*train(config, Material(arcs=arcs, known=known), out, unknown_weight=1).lines, sep="\n")
    LinearModel.load(out / WORDS_FILE).pruned(MIN_WEIGHT).save(out / WORDS_FILE)
    description = describe(out)
    built_in = tuple(name for name in description.infers if name not in STEPS)
    (out / DESCRIPTION_FILE).write_bytes(msgspec.json.encode(msgspec.structs.replace(description, infers=built_in)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder with redocred/")
    parser.add_argument("--out", type=Path, default=Path(str(SHIPPED)))
    options = parser.parse_args()
    settings, articles = Config().text, redocred.load(options.data / "redocred" / "train.json")
    analyser = Analyser(settings, spacy_pipeline(settings.pipeline, ServerSettings()))
    fit(articles, analyser.analyse([article.raw() for article in articles]), options.out)


if __name__ == "__main__":
    main()
