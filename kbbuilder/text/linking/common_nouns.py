"""Finds the words with capitals that the starter took for names, but that the document uses as common nouns."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from kbbuilder.english import well_known
from kbbuilder.english.lexicon import INSTITUTIONS
from kbbuilder.english.name_lexicon import CONNECTIVES, DEPARTMENTS, GUESSES, ORG, PARTIES
from kbbuilder.english.spelling import is_acronym, words_of
from kbbuilder.text.linking.discourse import Line, Referent

MAX_WORDS = 7

_PLURAL = re.compile(r"[A-Z]{3,}s")


def mark_common_nouns(referents: Sequence[Referent], lines: Sequence[Line]) -> None:
    """They get no entity, since every company has its own "Internal Audit", and "AI" is none."""
    doubtful = [each for each in referents if each.spots and each.type in GUESSES and not (each.given or each.titled)]
    doubtful = [each for each in doubtful if not well_known.look_up(each.name)]
    acronyms = {each.name for each in doubtful if is_acronym(each.name)}
    common = {word for line in lines for word in _common_acronyms(line, acronyms)} if acronyms else set()
    firms = {words for each in doubtful if each.type == ORG and INSTITUTIONS.isdisjoint(words := words_of(each.name))}
    in_lower_case = _uses(firms, lines)
    for referent in doubtful:
        words = words_of(referent.name)
        is_department = DEPARTMENTS.issuperset(words) and words[:2] != ("department", "of")
        is_party = len(words) == 1 and words[0] in PARTIES
        is_plain = not referent.name.islower() and in_lower_case[words] > len(referent.spots) / len(words) ** 2
        referent.vague |= referent.name in common or is_party or is_plain or (is_department and referent.type == ORG)


def _uses(phrases: Collection[tuple[str, ...]], lines: Sequence[Line]) -> Counter[tuple[str, ...]]:
    """How often the document has each of them as it is spelt, outside names."""
    firsts = {phrase[0] for phrase in phrases}
    found = ((line, at) for line in lines for at, word in enumerate(line.sentence.words) if word in firsts)
    starts = ((line.sentence.words, at) for line, at in found if at not in line.covering)
    return Counter(
        run for words, at in starts for run in {words[at : at + size] for size in (1, 2, 3)} if run in phrases
    )


def _common_acronyms(line: Line, acronyms: Collection[str]) -> Iterator[str]:
    """Those that it has in the plural, or explains in lower case: "GPUs", "artificial intelligence, or AI"."""
    words = line.sentence.words
    for token, word in enumerate(words):
        if word not in acronyms and word[:-1] not in acronyms:
            continue
        if _PLURAL.fullmatch(word) or (line.word(token - 1) in ("(", "or", '"') and _is_spelt_out(words, token)):
            yield from (word, word.removesuffix("s"))


def _is_spelt_out(words: Sequence[str], acronym: int) -> bool:
    letters = [letter for letter in words[acronym].removesuffix("s").lower() if letter.isalpha()]
    for token in range(acronym - 1, max(-1, acronym - 2 * MAX_WORDS), -1):
        word = words[token] if token else words[token].lower()
        if word.isalpha() and not word.islower():
            return False
        if word[0] == letters[-1] and word not in (*CONNECTIVES, "or"):
            letters.pop()
        if not letters:
            return True
    return False
