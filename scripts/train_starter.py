"""Trains the starter model and writes its weights into the package.

KnowledgeNet checks each passage for about one relation, and picks passages likely to state it. A model that saw only
those would take any two names for related, so it also learns from text where most pairs are not:
Re-DocRED, whose labels are nearly complete; unchecked pairs that no pattern matches, as weak negatives; and
sentences written to look like facts without being any.
No measured split is read, and `is_held_out` keeps half of the unlabelled text for checking precision.
"""

import argparse
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, product
from pathlib import Path
from string import Formatter

import numpy as np
from bench.datasets import knowledgenet, redocred

from kbbuilder.config import ServerSettings, TextSettings
from kbbuilder.extractors.linear import LinearModel
from kbbuilder.extractors.starter.candidates import Candidate, CandidateFinder
from kbbuilder.extractors.starter.extractor import WEIGHTS, candidate_finder
from kbbuilder.records import Document, Mention, Parse, Tag, arcs_of, digest
from kbbuilder.server import spacy_pipeline
from kbbuilder.sources import ReadOptions, read
from kbbuilder.text import Analyser

LABELS = tuple(sorted(knowledgenet.RELATIONS.values()))
UNLABELLED = ("wikinews-2019.csv", "wikipedia-articles")
REDOCRED = redocred.RELATIONS | {"P27": "nationality", "P551": "lives_in"}
REDOCRED |= dict.fromkeys(("P108", "P463", "P54"), "works_for")
CONTRASTS = Path(__file__).with_name("starter_contrasts.txt")
NAMES = {
    "PERSON": ("PERSON", "Anna Berg", "Tom Hale", "Maria Lopez", "David Chen", "Sara Khan", "Paul Moreau", "Eva Novak"),
    "ORG": ("ORG", "Siemens", "Harbour Bank", "Intel", "Corvo Systems", "Nokia", "Redfield Holdings", "Lumen Inc."),
    "PARTY": ("ORG", "Green Party", "Conservative Party", "Democratic Party", "Socialist Party", "Liberal Party"),
    "SCHOOL": ("ORG", "Princeton University", "Trinity College", "Leeds University"),
    "GPE": ("GPE", "Madrid", "Texas", "Japan", "Sydney", "Kenya"),
    "NORP": ("NORP", "German", "Chinese", "Brazilian"),
    "DATE": ("DATE", "1987", "2004", "March 2016"),
    "DAY": ("DATE", "3 June 1999", "April 12, 2011"),
}
"""For each slot of the contrasts, its type and then its names."""
IMPORTANCE = {
    "checked": 1.0,
    "redocred": 0.5,
    "redocred negative": 0.1,
    "unchecked": 0.01,
    "unlabelled": 0.1,
    "contrast": 0.4,
}
INVERSE_PENALTY = 0.6
MIN_COUNT = 3
MIN_WEIGHT = 0.01

Analyse = Callable[[Sequence[Document]], list[Parse]]


@dataclass(frozen=True)
class Example:
    candidate: Candidate
    answers: dict[str, tuple[bool, str]]
    """By relation: whether it holds, and the key in `IMPORTANCE` of who says so."""


def is_held_out(document: Document) -> bool:
    return int(digest(document.text), 16) % 2 == 1


def candidates(document: Document, parse: Parse, finder: CandidateFinder) -> list[Candidate]:
    return [each for each in finder.find(arcs_of(document.kb_id, parse, unresolved=True)) if each.features]


def allowed(candidate: Candidate) -> set[str]:
    return {name for _, _, names in candidate.arcs for name in names}


def spans(candidate: Candidate) -> Iterator[tuple[Mention, Mention]]:
    return (arc.arguments(inverse) for arc, inverse, _ in candidate.arcs)


def unmatched(candidate: Candidate, source: str) -> dict[str, tuple[bool, str]]:
    matched = candidate.matched | ({"spouse"} if "a pattern of spouse, backwards" in candidate.features else set())
    return dict.fromkeys(allowed(candidate) - matched, (False, source))


def from_knowledgenet(
    passages: Sequence[knowledgenet.Passage], analyse: Analyse, finder: CandidateFinder
) -> Iterator[Example]:
    for passage, parse in zip(passages, analyse([each.document for each in passages]), strict=True):
        for candidate in candidates(passage.document, parse, finder):
            answers = unmatched(candidate, "unchecked")
            for name in passage.annotated & allowed(candidate):
                claims = [knowledgenet.Fact(name, (h.start, h.end), (t.start, t.end)) for h, t in spans(candidate)]
                answers[name] = any(claim.matches(gold) for claim in claims for gold in passage.facts), "checked"
            yield Example(candidate, answers)


def from_redocred(articles: Sequence[redocred.Article], analyse: Analyse, finder: CandidateFinder) -> Iterator[Example]:
    """Its facts are of whole articles, so one makes a positive only where a pattern finds it in the sentence."""
    for article, parse in zip(articles, analyse([each.raw() for each in articles]), strict=True):
        gold: dict[tuple[int, int], set[str]] = {}
        for head, code, tail in article.facts:
            gold.setdefault((head, tail), set()).add(REDOCRED.get(code, code))
        numbers = {
            mention.entity: number
            for sentence in parse.sentences
            for mention in sentence.mentions
            for number, entity in enumerate(article.entities)
            if any(knowledgenet.overlap((each.start, each.end), (mention.start, mention.end)) for each in entity)
            and mention.entity
        }
        for candidate in candidates(article.raw(), parse, finder):
            pair = tuple(numbers.get(mention.entity, -1) for mention in next(spans(candidate)))
            answers = unmatched(candidate, "unchecked" if -1 in pair else "redocred negative")
            for name in gold.get(pair, set()) & allowed(candidate):
                answers.pop(name, None)
                if name in candidate.matched:
                    answers[name] = True, "redocred"
            yield Example(candidate, answers)


def from_unlabelled(
    documents: Sequence[Document], analyse: Analyse, finder: CandidateFinder, source: str = "unlabelled"
) -> Iterator[Example]:
    for document, parse in zip(documents, analyse(documents), strict=True):
        for candidate in candidates(document, parse, finder):
            yield Example(candidate, unmatched(candidate, source))


def fit(examples: Iterable[Example]) -> LinearModel:
    examples = [example for example in examples if example.answers]
    targets = np.full((len(examples), len(LABELS)), np.nan)
    importance = np.zeros(targets.shape)
    for row, example in enumerate(examples):
        for name, (holds, source) in example.answers.items():
            targets[row, LABELS.index(name)], importance[row, LABELS.index(name)] = holds, IMPORTANCE[source]
    rows = [example.candidate.features for example in examples]
    model = LinearModel.fit(rows, LABELS, targets, importance, inverse_penalty=INVERSE_PENALTY, min_count=MIN_COUNT)
    return model.pruned(MIN_WEIGHT)


def unlabelled_text(data: Path) -> list[Document]:
    found = read([data / "text" / name for name in UNLABELLED], ReadOptions())
    return sorted((each for each in found if isinstance(each, Document)), key=lambda document: document.text)


def contrasts() -> list[Document]:
    names = {slot: cycle(listed[1:]) for slot, listed in NAMES.items()}
    documents = []
    for line in CONTRASTS.read_text("utf-8").splitlines():
        choices = [piece.split("|") for piece in re.split(r"[\[\]]", line)]
        for pieces in product(*choices) if not line.startswith("#") else ():
            text, tags = "", []
            for words, slot, _, _ in Formatter().parse("".join(pieces)):
                text += words
                if slot:
                    name = next(names[slot])
                    tags.append(Tag(len(text), len(text) + len(name), f"U-{NAMES[slot][0]}"))
                    text += name
            documents.append(Document.of_text(text, tuple(tags)))
    return documents


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder with knowledgenet/, redocred/ and text/")
    parser.add_argument("--out", type=Path, default=Path(str(WEIGHTS)))
    options = parser.parse_args()
    settings = TextSettings()
    analyse = Analyser(settings, spacy_pipeline(settings.pipeline, ServerSettings())).analyse
    finder = candidate_finder(LABELS, analyse)
    passages = knowledgenet.load(*(options.data / "knowledgenet" / name for name in knowledgenet.TRAINING_FOLDS))
    articles = redocred.load(options.data / "redocred" / "train.json")
    documents = [document for document in unlabelled_text(options.data) if not is_held_out(document)]
    model = fit(
        [
            *from_knowledgenet(passages, analyse, finder),
            *from_redocred(articles, analyse, finder),
            *from_unlabelled(documents, analyse, finder),
            *from_unlabelled(contrasts(), analyse, finder, "contrast"),
        ]
    )
    model.save(options.out)
    print(f"{len(model.hashes)} features, {options.out.stat().st_size} bytes in {options.out}")


if __name__ == "__main__":
    main()
