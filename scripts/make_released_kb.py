"""Writes tests/upgrade/0.1.0.dump: a small knowledge base as release 0.1.0 stored it. All its texts are invented.

It must be run with that release's code, not with today's:

    git worktree add ../released 3aac2df && make -C ../released install
    ../released/.venv/bin/python scripts/make_released_kb.py
"""

import csv
import os
import sys
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from kbbuilder import KnowledgeBase
from kbbuilder.records import Document

RELEASE = "0.1.0"
DUMP = Path(__file__).parents[1] / f"tests/upgrade/{RELEASE}.dump"

CONFIG = """\
[training]
word_vectors = ""

[relations.supplies]
head = ["ORG"]
tail = ["ORG"]
patterns = ["{head} supplies {tail}"]
seeds = [["Norvik Steel", "Halden Marine"], ["Aldous Cables", "Corvane Logistics"], ["Pellam Tools", "Ostrava Motors"]]

[relations.owned_by]
patterns = ["{head} is under the wing of {tail}"]
"""

DOCUMENTS = {
    "profile": "Halden Marine Inc. is headquartered in Bergen. Ingrid Solberg was born in Trondheim.",
    "wing": "Voltara Batteries Inc. is under the wing of Halden Marine Inc.",
    "pattern": "Voltara Batteries Inc. supplies Halden Marine Inc.",
    "seed-1": "Norvik Steel Inc. is a vendor to Halden Marine Inc.",
    "seed-2": "Aldous Cables Inc. is a vendor to Corvane Logistics Inc.",
    "seed-3": "Pellam Tools Inc. is a vendor to Ostrava Motors Inc.",
    "bootstrapped": "Marlow Plastics Inc. is a vendor to Kestrel Aviation Inc.",
    "supervised": "Dunmore Chemicals Inc. delivers paint to Kestrel Aviation Inc.",
    "lawsuit": "Ostrava Motors Inc. sued Marlow Plastics Inc.",
    "rivals": "Corvane Logistics Inc. competes with Northgate Freight Inc.",
    "old-name": "Tidewell Engines Inc. supplies Northgate Freight Inc.",
    "new-name": "Brightwater Propulsion Inc. supplies Northgate Freight Inc. every spring.",
    "engineer": "Daniel Okafor was born in Lagos.",
    "painter": "Daniel Okafor was born in Toronto.",
    "label-yes": "Without Fenwick Glass Inc., the ferries of Halden Marine Inc. would have no windows.",
    "label-no": "Northgate Freight Inc. supplies Pellam Tools Inc. with endless trouble.",
    "answer-no": "Kestrel Aviation Inc. supplies Aldous Cables Inc. with excuses.",
    # The release cuts or types a name in each of these as later ones do not.
    "mistyped": "Martin Harlow is headquartered in Leeds and makes aircraft.",
    "successor": "Harlow Aerospace Inc. is headquartered in Glasgow.",
    "cut": "Tomas Berg joined the Alliance for Ferries and Bridges in 2004.",
    "titled-1": "Sheikh Omar Haddad was born in Tunis.",
    "titled-2": "Sheikh Omar Haddad was born in Cairo.",
    "answer-titled": "Grandmaster Eva Lind was born in Oslo.",
}

FIRMS = [
    f"{name} Inc." for name in ("Arden Mills", "Belmont Foods", "Calder Paper", "Dorset Metals", "Elmore Textiles")
]
WORDINGS = {
    "{} delivers steel to {}": "supplies",
    "{} delivers parts to {}": "supplies",
    "{} delivers fuel to {}": "supplies",
    "{} sued {}": "none",
    "{} competes with {}": "none",
    "{} wrote a letter to {}": "none",
}
LABELS = [
    *(
        (wording.format(head, tail), head, tail, relation)
        for wording, relation in WORDINGS.items()
        for step in (1, 2)
        for head, tail in zip(FIRMS, FIRMS[step:] + FIRMS[:step], strict=True)
    ),
    (DOCUMENTS["label-yes"], "Fenwick Glass Inc.", "Halden Marine Inc.", "supplies"),
    (DOCUMENTS["label-no"], "Northgate Freight Inc.", "Pellam Tools Inc.", "none"),
]
KNOWN_FACTS = [("Norvik Steel", "supplies", "Ostrava Motors"), ("Corvane Logistics", "headquartered_in", "Bergen")]


def table(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def fill(kb: KnowledgeBase) -> None:
    (kb.folder / "kbbuilder.toml").write_text(CONFIG, "utf-8")
    kb.ingest_documents(Document.of_record("news", id, text, date="2024-05-14") for id, text in DOCUMENTS.items())
    kb.import_file(table(kb.folder / "labels.csv", ("sentence", "head", "tail", "relation"), LABELS))
    kb.import_file(table(kb.folder / "known.csv", ("head", "relation", "tail"), KNOWN_FACTS))
    kb.train(extractors=["supervised", "bootstrap"])
    kb.merge_entities("Tidewell Engines", "Brightwater Propulsion")
    kb.split_entity("Daniel Okafor", ["painter"], "Daniel Okafor (painter)")
    kb.rename_entity("Voltara Batteries", "Voltara Energy")
    review = kb.review("supplies", audit=True)
    next(question for question in review if question.document == "answer-no")
    review.answer("reject")
    kb.merge_entities("Harlow Aerospace", "Martin Harlow")
    kb.rename_entity("Alliance for Ferries", "Ferry Alliance")
    kb.split_entity("Sheikh Omar Haddad", ["titled-2"], "Omar Haddad (poet)")
    review = kb.review("born_in", audit=True)
    next(question for question in review if question.document == "answer-titled")
    review.answer("reject")
    kb.extract()


def main() -> None:
    if version("kbbuilder") != RELEASE:
        sys.exit(__doc__)
    os.environ.pop("NEO4J_URI", None)
    # The graph records the host of each run and the absolute path of each imported file.
    with (
        patch("socket.gethostname", lambda: "example"),
        patch("kbbuilder.usecases.importing.source_of", lambda path: f"/example/{path.name}"),
        TemporaryDirectory() as folder,
        KnowledgeBase(folder, workers=1) as kb,
    ):
        fill(kb)
        for fact in kb.facts():
            print(fact, [vote.extractor for ground in kb.explain(fact.kb_id)[0].grounds for vote in ground.votes])
        print(f"Wrote {kb.dump(DUMP):,} bytes")


if __name__ == "__main__":
    main()
