"""Capitals for a document that was typed in one case. A first parse, in lower case, shows where they belong."""

from collections.abc import Callable, Sequence

from kbbuilder.english.lexicon import NUMBERS, ROLES
from kbbuilder.english.name_lexicon import FIRST_NAMES
from kbbuilder.records.tokens import Tokens
from kbbuilder.records.wording import word_set

_TAKE_FIRMS = word_set("found cofound acquire")
_BEFORE_NAMES = {
    *(("ceo", "of"), ("founder", "of"), ("subsidiary", "of"), ("work", "at"), ("work", "for")),
    *(("bear", "in"), ("base", "in"), ("headquarter", "in")),
}


def lowered(text: str) -> str:
    """In lower case, with every character in its place."""
    return "".join(letter.lower()[0] for letter in text)


def recased(text: str, sentences: Sequence[Tokens], is_word: Callable[[str], bool]) -> str:
    """`sentences` are the parse of `lowered(text)`. `is_word` says whether a lemma is in the dictionary."""
    letters = list(sentences[0].text)
    for tokens in sentences:
        inside = {index for first, stop, kind in tokens.chunks if kind not in NUMBERS for index in range(first, stop)}
        for index, start in enumerate(tokens.starts):
            is_name = (index in inside and tokens.tags[index].startswith("NN")) or _is_name(tokens, index, is_word)
            if is_name:
                letters[start : tokens.ends[index]] = text[start : tokens.ends[index]]
            if is_name or index == 0:
                letters[start] = letters[start].upper()[0]
    return "".join(letters)


def _is_name(tokens: Tokens, index: int, is_word: Callable[[str], bool]) -> bool:
    lemmas, head = tokens.lemmas, tokens.heads[index]
    if not tokens.tags[index].startswith("NN"):
        # A tagger often takes an unknown last word for an adverb.
        return tokens.tags[index] == "RB" and not lemmas[index].endswith("ly") and not is_word(lemmas[index])
    if tokens.key(index - 1) in FIRST_NAMES and tokens.tag(index - 1) == "NNP":
        return True
    if lemmas[index] in ROLES:
        return False
    if tokens.tags[index].startswith("NNP") or not is_word(lemmas[index]):
        return True
    if head != index - 1:
        return False
    is_founded = lemmas[head] in _TAKE_FIRMS and tokens.tags[index] == "NN"
    return is_founded or (lemmas[tokens.heads[head]], lemmas[head]) in _BEFORE_NAMES
