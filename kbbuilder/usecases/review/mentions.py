"""Asks whether names have the user's own types. An answer adds the name to the config, where `train` finds it."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import Literal

from kbbuilder.config.editing import add_to_entity_type, take_from_entity_type
from kbbuilder.errors import UsageError
from kbbuilder.extractors.store import current_model
from kbbuilder.graph import Database, documents
from kbbuilder.records.review import MentionQuestion
from kbbuilder.runtime.models import TAGGER, Models
from kbbuilder.text.linking.keys import term_key
from kbbuilder.text.tagging.names import FoundName, load_names

Entry = tuple[str, str, str]
"""A type, one of its keys, and a name."""


class MentionReview:
    """Iterating gives one question after another. One that gets no `answer` before the next is skipped."""

    def __init__(self, database: Database, models: Models) -> None:
        self._database, self._folder = database, models.folder
        self.types = sorted(models.config.entities)
        self._waiting = _unanswered(models)
        self._questions: list[MentionQuestion] = []
        self._steps: list[list[Entry] | None] = []

    def __iter__(self) -> Iterator[MentionQuestion]:
        while question := self.question:
            steps = len(self._steps)
            yield question
            if len(self._steps) == steps:
                self.skip()

    @property
    def question(self) -> MentionQuestion | None:
        """What is asked now, or None when nothing is left."""
        while len(self._questions) <= len(self._steps):
            if (found := next(self._waiting, None)) is None:
                return None
            self._questions += self._about(found)
        return self._questions[len(self._steps)]

    @property
    def answered(self) -> int:
        return sum(step is not None for step in self._steps)

    def answer(self, choice: Literal["accept", "reject", "relabel"], type: str | None = None) -> None:
        """The choice "relabel" takes the right `type`, which is another of the user's own."""
        asked = self._asked()
        others = [each for each in self.types if each != asked.type]
        if choice not in ("accept", "reject", "relabel"):
            raise UsageError(f"an answer is 'accept', 'reject' or 'relabel', not {choice!r}")
        if choice == "relabel" and type not in others:
            raise UsageError(f"cannot relabel it as {type!r}; the other types are {', '.join(others) or 'none'}")
        entries = [(asked.type, "examples" if choice == "accept" else "negative_examples", asked.name)]
        entries += [(type, "examples", asked.name)] if choice == "relabel" and type else []
        self._steps.append([entry for entry in entries if add_to_entity_type(self._folder, *entry)])

    def skip(self) -> None:
        self._asked()
        self._steps.append(None)

    def undo(self) -> bool:
        """Take back the last answer or skip, and ask that question again. Returns whether there was one."""
        if not self._steps:
            return False
        for entry in self._steps[-1] or ():
            take_from_entity_type(self._folder, *entry)
        self._steps.pop()
        return True

    def _asked(self) -> MentionQuestion:
        if question := self.question:
            return question
        raise UsageError("there is no question left to answer")

    def _about(self, found: FoundName) -> Iterator[MentionQuestion]:
        """None, if its document has changed or gone since the training."""
        for parsed in self._database.read(documents.parses, [found.document]):
            document, origin = parsed.document, found.sentence[0]
            if term_key(document.text[slice(*found.place)] or "-") == term_key(found.name):
                span = found.place[0] - origin, found.place[1] - origin
                sentence = document.text[slice(*found.sentence)]
                yield MentionQuestion(sentence, span, found.name, found.type, document.id, found.chance)


def _unanswered(models: Models) -> Iterator[FoundName]:
    """The types take turns. A name is asked about once."""
    types, model = models.config.entities, current_model(models.models_folder, TAGGER)
    names = load_names(model.folder) if model and types else []
    settled = {term_key(name) for each in types.values() for name in each.examples}
    rejected = {(term_key(name), kind) for kind, each in types.items() for name in each.negative_examples}
    by_type = ([each for each in names if each.type == kind] for kind in sorted(types))
    for found in filter(None, chain.from_iterable(zip_longest(*by_type))):
        if (key := term_key(found.name)) not in settled and (key, found.type) not in rejected:
            settled.add(key)
            yield found
