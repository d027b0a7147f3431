"""Reads the lines written for the project, minimal pairs and stories, whose mentions are marked in place."""

import re
from collections.abc import Iterator
from pathlib import Path

from bench.datasets.model_labelled import LABELS, Entity, Passage, checksum

from labelling.notation import NotationError, add_fact, mentions_in, occurrences
from labelling.schema import TERM, TYPES

_MARK = re.compile(r"\[(~?)([^\[\]|]+)\|([\w,]+)(?: ([A-Z_]+))?\]| // ")


def written(folder: str) -> list[Passage]:
    """`pairs` or `stories`."""
    lines = (line for file in sorted((LABELS / folder).glob("*.txt")) for line in read_pairs(file))
    return [line for line in lines if isinstance(line, Passage)]


def read_pairs(file: Path) -> Iterator[Passage | str]:
    """Each line as a passage whose `id` is its group's, or what is wrong with it."""
    group = 0
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        group += not line.strip()
        if line.strip() and not line.startswith("#"):
            try:
                yield _passage(line, Passage(f"{file.stem}:{number}", "pairs", f"{file.stem}/{group}", "", []))
            except NotationError as error:
                yield f"{file}:{number}: {error}"


def _passage(line: str, passage: Passage) -> Passage:
    marked, arrow, facts = line.partition(" =>")
    if not arrow:
        raise NotationError("it has no =>")
    keys = _read_marks(marked.replace("\\n", "\n"), passage)
    for fact in filter(None, map(str.strip, facts.split(" ; "))):
        try:
            add_fact(passage, fact, keys, _sentences_of(fact, passage, keys))
        except NotationError as error:
            raise NotationError(f"{fact}: {error}") from None
    return passage


def _read_marks(marked: str, passage: Passage) -> dict[str, int]:
    keys: dict[str, int] = {}
    text, done, start = "", 0, 0
    for mark in _MARK.finditer(marked):
        text, done = text + marked[done : mark.start()], mark.end()
        if mark[2] is None:
            passage.sentences.append((start, len(text)))
            text, start = text + " ", len(text) + 1
            continue
        for key in mark[3].split(","):
            if keys.setdefault(key, len(keys)) == len(passage.entities):
                passage.entities.append(Entity(""))
            entity = passage.entities[keys[key]]
            entity.type = mark[4] or entity.type
            spans = entity.adjectives if mark[1] else entity.names if mark[4] else entity.references
            spans.append((len(text), len(text) + len(mark[2])))
        text += mark[2]
    passage.text = text + marked[done:]
    passage.sentences.append((start, len(passage.text)))
    passage.sha256 = checksum(passage.text)
    if "|" in passage.text or any(entity.type not in (*TYPES, TERM) for entity in passage.entities):
        raise NotationError("a mark is malformed, or an entity has no name with a known type")
    return keys


def _sentences_of(fact: str, passage: Passage, keys: dict[str, int]) -> list[int]:
    """The last sentence that has both arguments or, if none has, all of them."""
    match = re.match(r'(\S+) \S+ (?:"([^"]+)"|(\S+))', fact)
    if not match or not {match[1], match[3] or match[1]} <= keys.keys():
        raise NotationError("it needs a head, a relation and a tail, with keys that the line has")
    every = list(range(len(passage.sentences)))
    both = [
        each
        for each in every
        if mentions_in(passage, keys[match[1]], [each])
        and (occurrences(passage, match[2], each) if match[2] else mentions_in(passage, keys[match[3]], [each]))
    ]
    return both[-1:] or every
