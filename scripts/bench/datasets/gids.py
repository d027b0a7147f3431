"""GIDS (Jat et al., 2018): passages that name two entities, with one label for each pair of entities.

A row becomes a document whose only names are its two entities, tagged with their Freebase ids. The head is a person in
every row, and the tail's type is left to the pipeline. The two often stand in different sentences; kbbuilder keeps the
stretch that holds a tagged pair as one sentence, so they form an arc.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from sklearn.metrics import average_precision_score

from kbbuilder.records import UNKNOWN, Document, Tag, digest, entity_id

RELATIONS = {
    "/people/person/place_of_birth": "born_in",
    "/people/deceased_person/place_of_death": "died_in",
    "/people/person/education./education/education/institution": "educated_at",
    "/people/person/education./education/education/degree": "has_degree",
}
Triple = tuple[str, str, str]


@dataclass(frozen=True)
class Row:
    head: str
    """The `kb_id` that the entity gets."""
    tail: str
    relation: str | None
    document: Document


def load(path: Path) -> list[Row]:
    rows = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines()):
        head_id, tail_id, head, tail, label, passage = line.split("\t")
        passage = passage.replace("###END###", "").strip()
        # The pipeline would take "Leeds University, main campus" for a common noun.
        tail_type = UNKNOWN if tail.split("_")[-1].islower() else ""
        tags = tuple(filter(None, (_tag(passage, head, head_id, "PERSON"), _tag(passage, tail, tail_id, tail_type))))
        name = f"{path.name}:{number + 1}"
        document = Document(digest(name), name, "gids", passage.replace("_", " "), tags=tags, fully_tagged=True)
        ids = (entity_id(f"id:{each}", "given") for each in (head_id, tail_id))
        rows.append(Row(next(ids), next(ids), RELATIONS.get(label), document))
    return rows


def _tag(passage: str, name: str, entity: str, kind: str) -> Tag | None:
    """The first place where the name stands as a word or, failing that, inside one."""
    found = re.search(rf"(?<!\S){re.escape(name)}(?!\S)", passage) or re.search(re.escape(name), passage)
    return Tag(found.start(), found.start() + len(name.rstrip("_")), f"U-{kind}", entity) if found else None


def area(rows: Iterable[Row], confidences: Mapping[Triple, float]) -> float:
    """The area under the precision-recall curve over every (pair, relation), as average precision.

    What the system did not report ties for last place.
    """
    labels = {(row.head, row.tail): row.relation for row in rows}
    cells = [(head, relation, tail) for head, tail in labels for relation in RELATIONS.values()]
    truth = [labels[head, tail] == relation for head, relation, tail in cells]
    return float(average_precision_score(truth, [confidences.get(cell, 0.0) for cell in cells]))
