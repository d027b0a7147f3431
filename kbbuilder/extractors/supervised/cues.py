"""The features of the supervised model: the shared ones, more about the words, and the classes that they are in."""

from collections.abc import Iterator

from kbbuilder.extractors.features import features
from kbbuilder.extractors.supervised.word_classes import WordClasses
from kbbuilder.records import Arc, Mention, Sentence

CUES_VERSION = 1
"""Goes up when these features change."""
CLASS = "class "
_MAX_BETWEEN = 12
_MAX_PATH = 8
_MAX_ARGUMENT = 5
_STEM = 5
_LINKS = ("IN", "TO", "RP")


def cues(arc: Arc, inverse: bool, classes: WordClasses) -> list[str]:
    sentence, (head, tail) = arc.sentence, arc.arguments(inverse)
    order = "T..H" if inverse else "H..T"
    found = features(arc, inverse)
    found += _between(arc, order)
    for slot, mention in (("H", head), ("T", tail)):
        found += _argument(sentence, slot, mention, classes)
    up, down = sentence.path(head.root, tail.root)
    if len(up) + len(down) <= _MAX_PATH:
        words = (sentence.lemmas[token] for token in (up + down)[1:-1])
        found += (f"{CLASS}{order} {number}" for word in words for number in classes.of(word))
    return list(dict.fromkeys(found))


def _between(arc: Arc, order: str) -> Iterator[str]:
    words, tags = arc.sentence.words, arc.sentence.tags
    tokens = range(arc.head.stop, arc.tail.first)
    if len(tokens) <= _MAX_BETWEEN:
        yield f"{order} tags {''.join(tags[token][:1] for token in tokens[:8])}"
        yield from (f"{order} stem {words[token][:_STEM].lower()}" for token in tokens)
        yield from (f"{order} link {words[token].lower()}" for token in tokens if tags[token] in _LINKS)


def _argument(sentence: Sentence, slot: str, mention: Mention, classes: WordClasses) -> Iterator[str]:
    if mention.kind == "date":
        return
    lemma = sentence.lemmas[mention.root]
    yield f"{slot} tag {sentence.tags[mention.root]}"
    yield f"{slot} ends {lemma[-3:]}"
    yield from (f"{slot} has {word}" for word in sentence.lemmas[mention.first : mention.stop][-_MAX_ARGUMENT:])
    yield from (f"{CLASS}{slot} {number}" for number in classes.of(lemma))
