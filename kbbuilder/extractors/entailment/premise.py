"""Cuts a sentence down to what it says of two mentions.

An NLI model credits a pair with whatever the sentence says of anyone, and its time grows with the words. So the
premise is the dependency path between the two, with just the words that make it a sentence. People, concepts,
pronouns and two names of one type become stand-ins, since a shared surname or two related terms would answer in the
sentence's place.
"""

from dataclasses import dataclass

from kbbuilder.extractors.readings import Reading, gap_between
from kbbuilder.records import CONCEPT, Mention, Sentence
from kbbuilder.records.parses import VALUES
from kbbuilder.starter.outputs import NAME_TYPES

_GRAMMAR = {"det", "aux", "auxpass", "neg", "prt", "case", "mark", "expl", "preconj", "compound"}
_CORE = {"nsubj", "nsubjpass", "dobj", "attr", "acomp", "oprd", "poss", "amod", "pobj"}
_STAND_INS = {"PERSON": ("Alex", "Morgan"), "ORG": ("Acme", "Zenith")}
_ANYTHING = ("Avalon", "Juniper")
_WHOLE_GAP = 4
_MAX_BRACKET = 14
_MAX_WORDS = 60


@dataclass(frozen=True)
class Premise:
    text: str
    head: str
    tail: str
    """The arguments as `text` names them."""

    def hypothesis(self, template: str, *, swapped: bool = False) -> str:
        """
        >>> Premise("", "the {tail} firm", "Acme").hypothesis("{head} supplies {tail}")
        'The {tail} firm supplies Acme.'
        """
        head, tail = (self.tail, self.head) if swapped else (self.head, self.tail)
        return _as_sentence(head.join(part.replace("{tail}", tail) for part in template.split("{head}")))


def premise_of(reading: Reading, *, hide_own_types: bool = False) -> Premise:
    """The same text for a reading and its mirror image."""
    sentence = reading.structure.sentence
    first, second = sorted((reading.head, reading.tail), key=lambda mention: mention.first)
    names = {mention: _name(reading, mention, place, hide_own_types) for place, mention in enumerate((first, second))}
    words = {token: sentence.words[token] for token in _kept(reading, first, second)}
    for argument, name in names.items():
        for mention in reading.structure.coreferents.get(argument, [argument]):
            if mention.root in words and (mention == argument or not sentence.tags[mention.root].startswith("W")):
                for token in range(mention.first, mention.stop):
                    words.pop(token, None)
                words[mention.first] = f"{name}'s" if sentence.tags[mention.root] in ("PRP$", "WP$") else name
    text = ""
    for token in sorted(words):
        joined = token and sentence.starts[token - 1] + len(sentence.words[token - 1]) == sentence.starts[token]
        text += words[token] if joined and (token - 1 in words or not words[token][0].isalnum()) else f" {words[token]}"
    return Premise(_as_sentence(text), names[reading.head], names[reading.tail])


def _as_sentence(text: str) -> str:
    text = text.strip(" ,;")
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")


def _name(reading: Reading, mention: Mention, place: int, hide_own_types: bool) -> str:
    if mention.kind == "pronoun":
        others = reading.structure.coreferents.get(mention, ())
        mention = next((other for other in others if other.kind != "pronoun"), mention)
    is_hidden = mention.type in ("PERSON", CONCEPT) or (hide_own_types and mention.type not in (*NAME_TYPES, *VALUES))
    if mention.kind == "pronoun" or is_hidden or reading.head.type == reading.tail.type:
        return _STAND_INS.get(mention.type, _ANYTHING)[place]
    return mention.text


def _kept(reading: Reading, first: Mention, second: Mention) -> set[int]:
    sentence = reading.structure.sentence
    up, down = sentence.path(first.root, second.root)
    ends = {first.root, second.root}
    passed_over = {
        sentence.heads[token]
        for token in up[:-1] + down
        if sentence.deps[token] == "conj" and sentence.tags[sentence.heads[token]].startswith("NN")
    } - {*ends, up[-1]}
    path = {*up, *down} - passed_over
    kept = set(path)
    for token in path - ends:
        kept.update(child for child in sentence.children(token) if sentence.deps[child] in _CORE)
    kept -= passed_over
    for token in list(kept):
        kept.update(child for child in sentence.children(token) if sentence.deps[child] in _GRAMMAR)
    for token in path - {up[-1]}:
        if sentence.heads[token] not in passed_over:
            kept.update(_joints(sentence, token))
    if len(gap := gap_between(first, second)) <= _WHOLE_GAP or not reading.route:
        kept.update(gap)
    kept.update(_bracket(sentence, first, second))
    for mention in sentence.mentions:
        if mention.root in kept and mention.kind != "role":
            kept.update(range(mention.first, mention.stop))
    for token in list(kept):
        if reading.structure.hyphen_before(token) and token - 2 not in passed_over:
            kept.update((token - 2, token - 1))
    return set(sorted(kept, key=lambda token: (token not in path, token))[:_MAX_WORDS])


def _joints(sentence: Sentence, token: int) -> list[int]:
    """The comma, conjunction or relative pronoun that ties a token to its head."""
    head = sentence.heads[token]
    if sentence.deps[token] not in ("conj", "appos", "relcl", "acl", "advcl", "npadvmod", "ccomp", "parataxis"):
        return []
    near = sentence.children(head) + sentence.children(token)
    between = [each for each in near if min(head, token) < each < max(head, token)]
    marks = [each for each in between if sentence.deps[each] == "cc" or sentence.words[each] in (",", ";", ":")]
    return sorted(marks)[-1:] + [each for each in between if sentence.tags[each].startswith("W")]


def _bracket(sentence: Sentence, first: Mention, second: Mention) -> list[int]:
    """The brackets round the second mention alone and, since parsers are lost in them, the words next to it."""
    words = sentence.words
    before = [token for token in gap_between(first, second) if words[token] in ("(", ")")]
    if not before or words[before[-1]] == ")":
        return []
    after = range(second.stop, min(len(words), second.stop + _MAX_BRACKET))
    close = next((token for token in after if words[token] == ")"), second.stop - 1)
    return [before[-1], *range(max(before[-1], second.first - _MAX_BRACKET), close + 1)]
