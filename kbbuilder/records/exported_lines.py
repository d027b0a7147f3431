"""People's work as the lines of a file that moves it to another database."""

import msgspec

from kbbuilder.records.stored import Decision, Verdict

WORK_TAG = "kbbuilder"


class Landmark(msgspec.Struct, frozen=True):
    """What finds a document again where it has another path, and so another `kb_id`."""

    kb_id: str
    id: str
    chars: int
    text_hash: str


class LabelLine(Verdict, frozen=True, tag_field=WORK_TAG, tag="label", omit_defaults=True):
    pass


class DecisionLine(Decision, frozen=True, tag_field=WORK_TAG, tag="decision", omit_defaults=True):
    landmarks: tuple[Landmark, ...] = ()
    """For those of a split's documents that were stored."""


class Written(msgspec.Struct, frozen=True):
    path: str
    questions: int = 0
    labels: int = 0
    decisions: int = 0
