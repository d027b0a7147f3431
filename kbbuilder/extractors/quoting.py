"""Shows what a model has learnt as whole sentences, written so that they can be copied into the config."""

import json
from collections.abc import Iterable, Iterator, Sequence

from kbbuilder.extractors.pair_vectors import MentionPair
from kbbuilder.records import Mention

MAX_SHOWN = 15


def marked(pair: MentionPair) -> str:
    """The sentence as `examples` and `negative_examples` take it."""
    pair = _named(pair)
    sentence = pair.sentence
    text = sentence.text.replace("{", "(").replace("}", ")")
    for mention, slot in sorted([(pair.head, "head"), (pair.tail, "tail")], key=lambda each: -each[0].start):
        start, end = mention.start - sentence.start, mention.end - sentence.start
        text = f"{text[:start]}{{{slot}:{text[start:end]}}}{text[end:]}"
    return " ".join(text.split())


def _named(pair: MentionPair) -> MentionPair:
    """With a name in place of "its", where the sentence has one."""

    def name_of(mention: Mention) -> Mention:
        same = (each for each in pair.sentence.mentions if mention.entity and each.entity == mention.entity)
        return next((each for each in same if each.kind == "name"), mention) if mention.kind == "pronoun" else mention

    return pair._replace(head=name_of(pair.head), tail=name_of(pair.tail))


def plainest(pairs: Iterable[MentionPair]) -> MentionPair:
    """One that names both arguments, in a short sentence."""

    def order(pair: MentionPair) -> tuple[int, int, str]:
        references = sum(each.kind in ("pronoun", "description") for each in _named(pair)[1:])
        return references, len(pair.sentence.words), marked(pair)

    return min(pairs, key=order)


def quoted(pair: MentionPair) -> str:
    """As a string of TOML."""
    return json.dumps(marked(pair), ensure_ascii=False)


def learnt_lines(relation: str, wordings: Sequence[Sequence[MentionPair]]) -> Iterator[str]:
    """A sentence for each wording, the commonest first. Each wording is given as the pairs that have it."""
    if wordings:
        yield f"{relation}: is stated by sentences like these. Copy a wrong one to negative_examples, and train again."
    shown = sorted((-len(own), quoted(plainest(own))) for own in wordings)
    yield from (f"{sentence},  # {-count:,} like it" for count, sentence in shown[:MAX_SHOWN])
    if len(shown) > MAX_SHOWN:
        yield f"# and {len(shown) - MAX_SHOWN:,} rarer wordings"
