"""The features of the supervised model: the shared ones, more about the words, and the classes that they are in."""

import re
from collections.abc import Iterator, Sequence

from kbbuilder.extractors.features import features
from kbbuilder.extractors.starter_view import FEATURE, starter_features
from kbbuilder.extractors.supervised.word_classes import WordClasses
from kbbuilder.records import Arc, Mention, Sentence

CUES_VERSION = 1
"""Goes up when these features change."""
_MAX_BETWEEN = 12
_MAX_PATH = 8
_MAX_ARGUMENT = 5
_STEM = 5
_LINKS = ("IN", "TO", "RP")
_FILLERS = ("DT", "JJ", "RB")
_TELLING = ("prep", "det", "poss")
_MAX_SKELETON = 40
_WORDING = re.compile(rf"{FEATURE}|path |via |tree (?:has|words) |[HT]\.\.[HT] (?:is|has|far|outline) ")


def cues(arc: Arc, inverse: bool, classes: WordClasses) -> list[str]:
    sentence, (head, tail) = arc.sentence, arc.arguments(inverse)
    order = "T..H" if inverse else "H..T"
    found = features(arc, inverse)
    found += _between(arc, order)
    found += _skeleton(arc, order)
    for slot, mention in (("H", head), ("T", tail)):
        found += _argument(sentence, slot, mention, classes)
    up, down = sentence.path(head.root, tail.root)
    if len(up) + len(down) <= _MAX_PATH:
        words = (sentence.lemmas[token] for token in (up + down)[1:-1])
        found += (f"class {order} {number}" for word in words for number in classes.of(word))
    return list(dict.fromkeys(found))


def row_of(arc: Arc, inverse: bool, classes: WordClasses) -> list[str]:
    return cues(arc, inverse, classes) + starter_features(arc.sentence, *arc.arguments(inverse))


def wording(found: Sequence[str]) -> list[str]:
    """The cues that quote what links the arguments, which are those that a person can check."""
    return list(filter(_WORDING.match, found))


def _between(arc: Arc, order: str) -> Iterator[str]:
    words, tags = arc.sentence.words, arc.sentence.tags
    tokens = range(arc.head.stop, arc.tail.first)
    if len(tokens) <= _MAX_BETWEEN:
        yield f"{order} tags {''.join(tags[token][:1] for token in tokens[:8])}"
        yield from (f"{order} stem {words[token][:_STEM].lower()}" for token in tokens)
        yield from (f"{order} link {words[token].lower()}" for token in tokens if tags[token] in _LINKS)


def _skeleton(arc: Arc, order: str) -> Iterator[str]:
    """What stands between, with each mention as one M and no modifiers. It survives a wrong parse."""
    sentence, start, stop = arc.sentence, arc.head.stop, arc.tail.first
    if stop - start > _MAX_SKELETON:
        return
    mentions = [each for each in sentence.mentions if start <= each.first and each.stop <= stop]
    inside = {token for each in mentions for token in range(each.first, each.stop)}
    roots = {each.root for each in mentions}
    kept = (t for t in range(start, stop) if t in roots or (t not in inside and sentence.tags[t] not in _FILLERS))
    words = ["M" if token in roots else sentence.lemmas[token] for token in kept]
    yield f"{order} mentions between {min(len(mentions), 5)}"
    yield f"{order} outline {' '.join(words[:6])}"
    for count in (1, 2):
        yield f"{order} opens {' '.join(words[:count])}"
        yield f"{order} closes {' '.join(words[-count:])}"


def _argument(sentence: Sentence, slot: str, mention: Mention, classes: WordClasses) -> Iterator[str]:
    if mention.kind == "date":
        return
    lemma = sentence.lemmas[mention.root]
    yield f"{slot} tag {sentence.tags[mention.root]}"
    yield f"{slot} ends {lemma[-3:]}"
    yield f"either word {lemma}"
    yield f"{slot} tags {''.join(tag[:1] for tag in sentence.tags[mention.first : mention.stop][-_MAX_ARGUMENT:])}"
    yield f"{slot} length {min(mention.stop - mention.first, 4)} {mention.kind} {bool(mention.entity)}"
    yield f"{slot} follows {' '.join(sentence.lemmas[max(mention.first - 2, 0) : mention.first])}"
    yield f"{slot} precedes {' '.join(sentence.lemmas[mention.stop : mention.stop + 2])}"
    for child in sentence.children(mention.root):
        yield f"{slot} governs {sentence.lemmas[child] if sentence.deps[child] in _TELLING else sentence.deps[child]}"
    yield from (f"{slot} has {word}" for word in sentence.lemmas[mention.first : mention.stop][-_MAX_ARGUMENT:])
    yield from (f"class {slot} {number}" for number in classes.of(lemma))
