"""Re-DocRED (Tan et al., 2022): Wikipedia introductions with their entities and the relations between them.

The files hold tokens. They are joined back into ordinary text here, and every mention gets offsets in that text.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from kbbuilder.records import Document, Parse, Tag, digest, entity_id

from .implications import SYMMETRIC

Names = Mapping[str, tuple[str, bool]]
"""By Wikidata property: our relation, and whether it swaps the head and the tail."""

RELATIONS = {
    "P19": "born_in",
    "P569": "born_on",
    "P570": "died_on",
    "P26": "spouse",
    "P69": "educated_at",
    "P112": "founded_by",
    "P571": "founded_on",
    "P159": "headquartered_in",
    "P102": "member_of_party",
    "P22": "child_of",
    "P25": "child_of",
    "P127": "owned_by",
    "P749": "owned_by",
}
TYPES = {"PER": "PERSON", "ORG": "ORG", "LOC": "GPE", "TIME": "DATE", "NUM": "NUM", "MISC": "MISC"}
"""NUM keeps its own label, which makes it a custom type: the product drops the amounts that it recognises."""

_CLINGS_LEFT = re.compile(r"[,.;:!?)\]%”’]+|['’](?:s|re|ve|d|ll|m)?|n['’]t|[-/]")
_CLINGS_RIGHT = re.compile(r"[(\[“‘$£€#/-]")


@dataclass(frozen=True)
class GoldMention:
    start: int
    end: int
    name: str
    type: str


@dataclass(frozen=True)
class Article:
    title: str
    text: str
    entities: tuple[tuple[GoldMention, ...], ...]
    facts: frozenset[tuple[int, str, int]]
    """Head, Wikidata property and tail; the numbers index `entities`."""
    sentences: tuple[tuple[int, int], ...]
    evidence: Mapping[tuple[int, str, int], tuple[tuple[int, int], ...]] = field(compare=False)
    """The offsets of each fact's sentences, where the data has them."""

    def raw(self) -> Document:
        """The text alone, without its title."""
        return Document(digest("redocred", self.title), self.title, "redocred", self.text)

    def scattered(self) -> dict[int, Document]:
        """Each sentence as a document of its own under the article's title, by where it starts."""
        named = {start: (f"{self.title} #{start}", self.text[start:end]) for start, end in self.sentences}
        return {
            start: Document(digest("redocred", name), name, "redocred", text, self.title)
            for start, (name, text) in named.items()
        }

    def gold_facts(self, names: Names) -> set[tuple[int, str, int]]:
        """A symmetric fact counts once, and a member is not also a part."""
        mapped = ((head, *names[code], tail) for head, code, tail in self.facts if code in names)
        facts = {(t, name, h) if swaps and name not in SYMMETRIC else (h, name, t) for h, name, swaps, t in mapped}
        facts -= {(h, "part_of", t) for h, name, t in facts if name in ("member_of", "member_of_party", "plays_for")}
        return {(min(h, t), name, max(h, t)) if name in SYMMETRIC else (h, name, t) for h, name, t in facts}

    def matches(self, parses: Iterable[tuple[int, Parse]]) -> dict[str, set[int]]:
        """For each of our entities, the gold ones that its mentions overlap. Each parse comes with where it starts."""
        found: dict[str, set[int]] = {}
        for origin, parse in parses:
            for ours in (each for sentence in parse.sentences for each in sentence.mentions if each.entity):
                found.setdefault(ours.entity, set()).update(
                    number
                    for number, entity in enumerate(self.entities)
                    if any(each.start < origin + ours.end and origin + ours.start < each.end for each in entity)
                )
        return found

    def tagged(self) -> Document:
        """The text with its gold mentions but not their grouping. Of overlapping mentions, the first and longest."""
        return self._with_tags(grouped=False)

    def with_entities(self) -> Document:
        """As `tagged`, with the gold grouping too. No other article shares its entities."""
        return self._with_tags(grouped=True)

    def entity_id(self, number: int) -> str:
        """The `kb_id` that an entity gets in `with_entities`."""
        return entity_id(f"id:{self._name(number)}", "given")

    def _name(self, number: int) -> str:
        return digest(self.title, number)

    def _with_tags(self, *, grouped: bool) -> Document:
        tags: list[Tag] = []
        numbered = ((mention, number) for number, entity in enumerate(self.entities) for mention in entity)
        for mention, number in sorted(numbered, key=lambda each: (each[0].start, -each[0].end, each[0].type)):
            if not tags or tags[-1].end <= mention.start:
                name = self._name(number) if grouped else None
                tags.append(Tag(mention.start, mention.end, f"U-{TYPES[mention.type]}", name))
        return Document(self.raw().kb_id, self.title, "redocred", self.text, tags=tuple(tags), fully_tagged=True)


def load(path: Path) -> list[Article]:
    articles = []
    for record in json.loads(path.read_text(encoding="utf-8")):
        text, spans = join_tokens(record["sents"])
        entities = tuple(
            tuple(
                GoldMention(
                    spans[m["sent_id"]][m["pos"][0]][0], spans[m["sent_id"]][m["pos"][1] - 1][1], m["name"], m["type"]
                )
                for m in entity
            )
            for entity in record["vertexSet"]
        )
        evidence = {
            (label["h"], label["r"], label["t"]): tuple(
                (spans[at][0][0], spans[at][-1][1]) for at in label.get("evidence", ())
            )
            for label in record.get("labels", ())
        }
        sentences = tuple((own[0][0], own[-1][1]) for own in spans)
        articles.append(Article(record["title"], text, entities, frozenset(evidence), sentences, evidence))
    return articles


def broad_relations(data: Path) -> Names:
    table = json.loads((data / "relation-map.json").read_text(encoding="utf-8"))["wikidata"]
    return {code.lstrip("~"): (name, code[0] == "~") for name, codes in table.items() for code in codes}


def join_tokens(sentences: list[list[str]]) -> tuple[str, list[list[tuple[int, int]]]]:
    """The text, and each token's offsets in it."""
    text, spans = "", []
    for sentence in sentences:
        offsets, glued, quoted = [], not text, False
        for token in sentence:
            closes = token == '"' and quoted
            quoted ^= token == '"'
            word = token.strip()
            if word and not (glued or closes or _CLINGS_LEFT.fullmatch(word)):
                text += " "
            offsets.append((len(text), len(text) + len(word)))
            text += word
            if word:
                glued = (token == '"' and quoted) or bool(_CLINGS_RIGHT.fullmatch(word))
        spans.append(offsets)
    return text, spans
