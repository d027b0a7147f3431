"""Finding the user's own entities by name.

Names are looked up word by word in a hash table, so a text costs the same against ten names or a million. Hyphens
and spaces are alike. Case matters where it carries meaning: the gene "WAS" is not the word "was".
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from kbbuilder.english.lexicon import FUNCTION_WORDS
from kbbuilder.records import CONCEPT, ROLE, Entity, digest, name_id
from kbbuilder.records.user_knowledge import GazetteerEntry
from kbbuilder.records.wording import word_set
from kbbuilder.text.given import Given
from kbbuilder.text.iob import entity_type
from kbbuilder.text.linking.keys import name_key, term_key

_WORD = re.compile(r"\w+|[^\w\s\-\u2010-\u2013®™]")
_QUOTES = str.maketrans("’‘´“”", "'''\"\"")
_ALWAYS_CAPITALISED = word_set("PERSON ORG GPE LOC FAC NORP PRODUCT EVENT WORK_OF_ART LAW COMPANY BRAND PLACE")


class Gazetteer:
    def __init__(self, entries: Sequence[GazetteerEntry]) -> None:
        self._entries: dict[str, tuple[GazetteerEntry, ...]] = {}
        self._lengths: dict[str, int] = {}
        """By first word: a bit for each length, in words, of the names that start with it."""
        shared: dict[str, list[GazetteerEntry]] = {}
        for entry in entries:
            for key in {" ".join(_words(name)).casefold() for name in (entry.name, *entry.aliases)} - {""}:
                if key in self._entries:
                    shared.setdefault(key, [*self._entries[key]]).append(entry)
                    continue
                self._entries[key] = (entry,)
                first = key.partition(" ")[0]
                self._lengths[first] = self._lengths.get(first, 0) | 2 << key.count(" ")
        self._entries.update((key, tuple(rivals)) for key, rivals in shared.items())

    def find(self, text: str) -> Iterator[Given]:
        """The leftmost longest names in a reading view. A name that fits several entries is skipped."""
        if not self._entries:
            return
        found = list(_WORD.finditer(text))
        words = [word[0] for word in found]
        index = 0
        while index < len(words):
            size, entries = self._longest(words, index)
            if len({entry.id for entry in entries}) == 1:
                entry = min(entries, key=lambda entry: (entry.name, entry.type))
                end = found[index + size - 1].end()
                if text.startswith(". ", end) and any(
                    name.casefold().endswith(f"{words[index + size - 1].casefold()}.")
                    for name in (entry.name, *entry.aliases)
                ):
                    end += 1
                entity = _entity(entry)
                yield Given(found[index].start(), end, entity.type, entry.id, entity)
            index += size

    def _longest(self, words: list[str], index: int) -> tuple[int, list[GazetteerEntry]]:
        lengths = self._lengths.get(words[index].casefold(), 0)
        for size in range(min(lengths.bit_length() - 1, len(words) - index), 0, -1):
            if lengths >> size & 1:
                seen = " ".join(words[index : index + size])
                if seen.lower() in FUNCTION_WORDS and (len(seen) == 1 or not seen.isupper()):
                    continue
                exact, alike = [], []
                for entry in self._entries.get(seen.casefold(), ()):
                    spellings = [" ".join(_words(name)) for name in (entry.name, *entry.aliases)]
                    if seen in spellings:
                        exact.append(entry)
                    elif any(_is_variant(seen, spelling, entry.type) for spelling in spellings):
                        alike.append(entry)
                if exact or alike:
                    return size, exact or alike
        return 1, []


def _words(name: str) -> list[str]:
    if not name.isascii():
        name = unicodedata.normalize("NFC", name).translate(_QUOTES)
    return _WORD.findall(name.strip().rstrip("."))


def _is_variant(seen: str, spelling: str, kind: str) -> bool:
    """Whether text in other letter case than a name still means it."""
    if seen.casefold() != spelling.casefold():
        return False
    if any(map(str.isdigit, spelling)) or spelling.count(" ") > 1:
        return True
    if " " not in spelling and spelling.isupper():
        return False
    if len(spelling) < 5:
        return spelling.islower() and seen.istitle()
    return not (seen.islower() and spelling.istitle() and entity_type(kind) in _ALWAYS_CAPITALISED)


def _entity(entry: GazetteerEntry) -> Entity:
    """Its id starts as any other entity of that name's does, so that a seed or a known fact finds it."""
    kind = entity_type(entry.type)
    key = term_key(entry.name) if kind in (CONCEPT, ROLE) else name_key(entry.name, kind)
    kb_id = name_id(key) + digest("gazetteer", entry.id, length=12)
    return Entity(kb_id, entry.name, kind, tuple(sorted(entry.aliases)), external_id=entry.id)
