"""Orders candidates by what an answer would teach. It needs no model, and learns from each answer as it comes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from kbbuilder.config import Config
from kbbuilder.extractors.features import normalised_path
from kbbuilder.extractors.supervised.cues import cues
from kbbuilder.extractors.supervised.word_classes import word_classes
from kbbuilder.records import digest
from kbbuilder.records.stored import Verdict
from kbbuilder.records.wording import text_key
from kbbuilder.usecases.review.candidates import Candidate, judged_in
from kbbuilder.usecases.review.forecast import Floats, Forecast
from kbbuilder.usecases.review.guesses import guesses

# The weights of what makes an answer worth having, chosen on KnowledgeNet's training folds.
DOUBT = 0.7
NOVELTY = 0.8
DISAGREEMENT = 0.15
COMMONNESS = 0.06
BALANCE = 0.4
REJECTION = 0.2
"""How much a rejection counts towards a relation's share of the answers, beside an acceptance."""
JITTER = 0.02
MAX_JUDGED = 300
"""For each relation, this many earlier verdicts inform the order."""
_REPEAT = 100.0
_SURE = 0.01


class Queue:
    """Each candidate comes once. A sentence comes again only after all the others, and only for what was voted on."""

    def __init__(self, config: Config, candidates: Iterable[Candidate]) -> None:
        self._relations = config.relations
        by_relation: dict[str, list[Candidate]] = defaultdict(list)
        rows: dict[tuple[str, bool], list[str]] = {}
        self._sentences: dict[str, int] = {}
        for each in candidates:
            by_relation[each.relation].append(each)
            self._sentences.setdefault(each.arc.sentence.text, len(self._sentences))
            if (each.arc.kb_id, each.inverse) not in rows:
                rows[each.arc.kb_id, each.inverse] = cues(each.arc, each.inverse, word_classes(None))
        self._lines = [_Line(config, by_relation[name], rows, self._sentences) for name in sorted(by_relation)]
        self._shown = np.zeros(len(self._sentences))
        self._history: list[tuple[tuple[_Line, int], list[tuple[_Line, int]]]] = []
        """Each step's head, and all that it closed."""
        self._head: tuple[_Line, int] | None = None

    def peek(self) -> Candidate | None:
        """What to ask now, if anything is left."""
        if self._head is None and self._lines:
            values, line = max(((line.values(self._shown), line) for line in self._lines), key=lambda v: v[0].max())
            self._head = (line, int(values.argmax())) if values.max() > -np.inf else None
        return self._head[0].candidates[self._head[1]] if self._head else None

    def advance(self, verdicts: Sequence[Verdict] = ()) -> None:
        """Move on from the head, given the verdicts that its answer made, or none if it got no answer."""
        if not (candidate := self.peek()) or not self._head:
            return
        judged = judged_in(candidate.arc.sentence, verdicts, self._relations)
        number = self._sentences[candidate.arc.sentence.text]
        closed = []
        for line in self._lines:
            for place in np.flatnonzero(line.is_open & (line.sentences == number)).tolist():
                if (line, place) == self._head or line.candidates[place].claim in judged:
                    line.close(place, judged.get(line.candidates[place].claim))
                    closed.append((line, place))
        self._shown[number] += 1
        self._history.append((self._head, closed))
        self._head = None

    def back(self) -> None:
        """Take back the last `advance`."""
        self._head, closed = self._history.pop()
        line, place = self._head
        self._shown[line.sentences[place]] -= 1
        for line, place in reversed(closed):
            line.reopen(place)


class _Line:
    """The candidates of one relation."""

    def __init__(
        self,
        config: Config,
        candidates: Sequence[Candidate],
        rows: Mapping[tuple[str, bool], Sequence[str]],
        sentences: Mapping[str, int],
    ) -> None:
        name = candidates[0].relation
        self.candidates = candidates
        self.sentences = np.array([sentences[each.arc.sentence.text] for each in candidates])
        self.is_open = np.array([each.holds is None for each in candidates])
        self._is_voted = np.array([each.confidence is not None for each in candidates])
        self._appeal = (
            DISAGREEMENT * _disagreement(candidates)
            + COMMONNESS * _commonness(candidates)
            + JITTER * _jitter(candidates, config.training.seed)
        )
        own = [rows[each.arc.kb_id, each.inverse] for each in candidates]
        self._forecast = Forecast(own, guesses(name, config.relations[name], candidates))
        judged = np.flatnonzero(~self.is_open).tolist()
        for place in judged[:MAX_JUDGED]:
            self._forecast.observe(place, candidates[place].holds)
        self._taught = [_taught(candidates[place].holds) for place in judged]

    def values(self, shown: Floats) -> Floats:
        """What each answer is worth now. `shown` counts the questions on each sentence."""
        chance = self._forecast.mean.clip(_SURE, 1 - _SURE)
        doubt = DOUBT * np.log(4 * chance * (1 - chance))
        novelty = NOVELTY * np.sqrt(self._forecast.variance.clip(0))
        repeats = shown[self.sentences]
        values = doubt + novelty + self._appeal - BALANCE * np.log1p(sum(self._taught)) - _REPEAT * repeats
        return np.where(self.is_open & (self._is_voted | (repeats == 0)), values, -np.inf)

    def close(self, place: int, holds: bool | None) -> None:
        self.is_open[place] = False
        self._forecast.observe(place, holds)
        self._taught.append(_taught(holds))

    def reopen(self, place: int) -> None:
        self.is_open[place] = True
        self._forecast.forget()
        self._taught.pop()


def _taught(holds: bool | None) -> float:
    return REJECTION if holds is False else 1.0


def _disagreement(candidates: Sequence[Candidate]) -> Floats:
    """The range of the scores. An extractor that votes on the relation elsewhere says no by its silence."""
    voters = {extractor for each in candidates for extractor in each.scores}
    scores = np.array([[each.scores.get(extractor, 0.0) for extractor in voters] or [0.0] for each in candidates])
    return np.asarray(np.ptp(scores, axis=1))


def _commonness(candidates: Sequence[Candidate]) -> Floats:
    """An answer settles more where more candidates are worded alike."""
    paths = [normalised_path(each.arc, each.inverse) for each in candidates]
    counts = Counter(filter(None, paths))
    return np.log([counts[path] or 1 for path in paths])


def _jitter(candidates: Sequence[Candidate], seed: int) -> Floats:
    places = ((text_key(e.arc.sentence.text), e.arc.head.first, e.arc.tail.first, e.inverse) for e in candidates)
    return np.array([int(digest(seed, place, length=8), 16) / 16**8 for place in places])
