"""Which relations may be one and the same under two names, going by the words that declare them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from kbbuilder.config import Relation
from kbbuilder.config.builtin import OTHER_NAMES

_FILLERS = (
    "and are been did does for from had has have into its the was were with name place date year subj obj adj mod"
)


def naming_stems(name: str, relation: Relation) -> set[str]:
    return stems([name, *relation.templates])


def akin(name: str, relation: Relation, others: Mapping[str, Relation]) -> set[str]:
    """Those of the others that may be this relation, as works_for is for employer."""
    own, words = naming_stems(name, relation), _all_stems(name, relation)
    return {
        each
        for each, other in others.items()
        if own & _all_stems(each, other) or words & naming_stems(each, other) or each == name
    }


def _all_stems(name: str, relation: Relation) -> set[str]:
    usual = OTHER_NAMES.get(name, "") if relation.builtin else ""
    return naming_stems(name, relation) | stems([*relation.patterns, usual])


def stems(phrases: Iterable[str]) -> set[str]:
    """
    >>> sorted(stems(["livesIn", "{head:PERSON} is a resident of {tail}"]))
    ['liv', 'resid']
    """
    texts = (re.sub(r"\{[^{}]*\}|(?<=[a-z])(?=[A-Z])", " ", phrase).lower() for phrase in phrases)
    words = (word for text in texts for word in re.findall(r"[^\W\d_]{3,}", text))
    return {word_stem(word) for word in words if word not in _FILLERS.split()}


@lru_cache(maxsize=1 << 14)
def word_stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ences?|ents?|ing|ie[sd]|[ei]ers?|ers?|ees?|e[sd]|[esy])$", "", word)
