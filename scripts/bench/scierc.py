"""Measures concept mode on SciERC's abstracts.

mentions: the share of USED-FOR pairs whose arguments overlap two separate concept mentions of one sentence.
template, bootstrap: F1 of directed USED-FOR pairs from a template or from ten examples, beside exact-match patterns.
supervised: the same from all the training labels.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from pathlib import Path

from datasets.scierc import Abstract, Pair, load, overlap
from few_shot import scierc as few_shot
from labelled.scierc import supervised

from kbbuilder.config import ServerSettings, TextSettings
from kbbuilder.records import Mention, Parse
from kbbuilder.server import spacy_pipeline
from kbbuilder.text import Analyser


def is_reached(pair: Pair, parse: Parse, counts: Callable[[Mention], bool]) -> bool:
    for sentence in parse.sentences:
        spans = [(mention.start, mention.end) for mention in sentence.mentions if counts(mention)]
        heads, tails = ([span for span in spans if overlap(span, argument)] for argument in pair)
        if any(not overlap(head, tail) for head in heads for tail in tails):
            return True
    return False


def is_concept(mention: Mention) -> bool:
    return mention.kind == "concept"


def is_resolved_concept(mention: Mention) -> bool:
    return is_concept(mention) and mention.entity is not None


def mentions(folder: Path, abstracts: Sequence[Abstract]) -> dict[str, object]:
    """The score counts concepts such as "our method", which name no entity; the "resolved" figures do not."""
    settings = TextSettings(concepts=True)
    analyser = Analyser(settings, spacy_pipeline(settings.pipeline, ServerSettings()))
    parsed = list(zip(abstracts, analyser.analyse([abstract.document for abstract in abstracts]), strict=True))

    def reach(counts: Callable[[Mention], bool], *, generic: bool = True) -> float:
        return share(
            [
                is_reached(pair, parse, counts)
                for abstract, parse in parsed
                for pair in abstract.used_for
                if generic or abstract.generic.isdisjoint(pair)
            ]
        )

    def precision(counts: Callable[[Mention], bool], matches: Callable[..., bool] = overlap) -> float:
        return share(
            [
                any(matches((mention.start, mention.end), term) for term in abstract.terms)
                for abstract, parse in parsed
                for sentence in parse.sentences
                for mention in filter(counts, sentence.mentions)
            ]
        )

    return {
        "score": reach(is_concept),
        "precision": precision(is_concept),
        "exact_precision": precision(is_concept, tuple.__eq__),
        "resolved": reach(is_resolved_concept),
        "resolved_without_generic_gold": reach(is_resolved_concept, generic=False),
        "resolved_precision": precision(is_resolved_concept),
        "with_names_and_pronouns": reach(lambda mention: True),
        "pairs": sum(len(abstract.used_for) for abstract in abstracts),
    }


def share(outcomes: Sequence[bool]) -> float:
    return round(sum(outcomes) / max(len(outcomes), 1), 4)


METHODS = {
    "mentions": mentions,
    "template": few_shot.template,
    "bootstrap": few_shot.bootstrap,
    "supervised": supervised,
}
"""Each takes the data's folder and the abstracts to measure on."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder with dev.json, or its parent")
    parser.add_argument("--method", choices=METHODS, default="mentions")
    parser.add_argument("--test", type=Path, default=Path("dev.json"), help="a path, or a file's name in that folder")
    options = parser.parse_args()
    folder = options.data / "scierc" if (options.data / "scierc").is_dir() else options.data
    abstracts = load(options.test if options.test.is_file() else folder / options.test)
    print(json.dumps({"method": options.method, **METHODS[options.method](folder, abstracts)}))


if __name__ == "__main__":
    main()
