"""How near two words are in meaning, from a table that needs no model to be loaded.

scripts/make_word_vectors.py distils it from all-MiniLM-L6-v2. Opposites, such as "bought" and "sold", are near too.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

TABLE = Path(__file__).with_name("word_vectors.npz")
NEAR = 0.6
"""A lower cosine says nothing."""
SAME_STEM = 0.95
_ENDING = re.compile(r"(?<=\w{3})(?:i?ers?|ors?|i?ed|ing|i?es|(?<!s)s|e|y)$|(?<=^\w\w)(?:ed|es|e)$")


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """
    >>> [{*map(stem, forms.split())} for forms in ("supply supplies supplier", "sue sued", "run running", "boss")]
    [{'suppl'}, {'su'}, {'run'}, {'bos'}]
    """
    return re.sub(r"(?<=\w\w)(\w)\1$", r"\1", _ENDING.sub("", word))


@cache
def _table() -> tuple[dict[str, int], NDArray[np.int8]]:
    with np.load(TABLE) as stored:
        words = stored["words"].tobytes().decode().split()
        return {word: row for row, word in enumerate(words)}, stored["vectors"]


def _vector(word: str) -> NDArray[np.float32]:
    """Of unit length, or zero for a word that the table has in no form."""
    rows, vectors = _table()
    forms = (word, *(stem(word) + ending for ending in ("e", "ed", "", "y")))
    row = next((rows[form] for form in forms if form in rows), None)
    vector = np.zeros(vectors.shape[1], np.float32) if row is None else vectors[row].astype(np.float32)
    return vector / max(float(np.linalg.norm(vector)), 1)


class Vocabulary:
    def __init__(self, words: Iterable[str]) -> None:
        self._words = sorted(set(words))
        self._vectors = np.array([_vector(word) for word in ("", *self._words)])[1:]
        self._by_stem: dict[str, list[str]] = {}
        for word in self._words:
            self._by_stem.setdefault(stem(word), []).append(word)

    def __contains__(self, word: str) -> bool:
        return stem(word) in self._by_stem

    def near(self, word: str) -> dict[str, float]:
        """Its words that are like this one, and how like: 1 for the word itself.

        >>> sorted(Vocabulary(["bought", "purchase", "river"]).near("purchased"))
        ['bought', 'purchase']
        """
        cosines = self._vectors @ _vector(word)
        found = {self._words[at]: 0.9 * float(cosines[at]) for at in np.flatnonzero(cosines >= NEAR).tolist()}
        return found | {each: 1 if each == word else SAME_STEM for each in self._by_stem.get(stem(word), ())}
