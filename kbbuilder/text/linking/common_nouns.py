"""Finds the words with capitals that the starter took for names, but that the document uses as common nouns."""

import re
from collections.abc import Sequence

from kbbuilder.english import well_known
from kbbuilder.english.name_lexicon import DEPARTMENTS, GUESSES
from kbbuilder.english.spelling import initials_of, is_acronym, words_of
from kbbuilder.text.linking.discourse import Referent, Spot

_PLURAL = re.compile(r"[A-Z]{2,}s")
_MAX_WORDS = 6


def mark_common_nouns(referents: Sequence[Referent]) -> None:
    """They get no entity, since every company has its own "Internal Audit", and "AI" is none."""
    counted = {referent.name[:-1] for referent in referents if _PLURAL.fullmatch(referent.name)}
    for referent in referents:
        if referent.given or referent.titled or referent.type not in GUESSES or well_known.look_up(referent.name):
            continue
        if is_acronym(referent.name):
            is_counted = referent.name.removesuffix("s") in counted
            referent.vague |= is_counted or any(map(_abbreviates_common_words, referent.spots))
        else:
            words = words_of(referent.name)
            referent.vague |= DEPARTMENTS.issuperset(words) and words[:2] != ("department", "of")


def _abbreviates_common_words(spot: Spot) -> bool:
    """As in "artificial intelligence, or AI" and "virtual reality (VR)"."""
    line, first = spot.line, spot.mention.first
    if spot.before not in ("(", "or", '"'):
        return False
    before = [word for word in line.sentence.words[max(0, first - 2 * _MAX_WORDS) : first] if word.isalnum()]
    before = before[:-1] if spot.before == "or" else before
    letters = spot.mention.text.removesuffix("s").lower().replace("2", "t")
    phrases = (tuple(before[-size:]) for size in range(2, _MAX_WORDS + 1))
    return any(letters in initials_of(words) and "".join(words).islower() for words in phrases)
