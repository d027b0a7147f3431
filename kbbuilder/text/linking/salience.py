"""What a reader has in mind at a point of a document, after Lappin and Leass (1994).

Common nouns compete with names, so that the "he" after "a spokesman" is not given to the last person named.
"""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from kbbuilder.english.name_lexicon import PERSON
from kbbuilder.text.linking.discourse import SUBJECTS, Line, Referent

DECAY = 0.55
"""What is left of a mention's weight one sentence later."""
ECHO = 0.35
"""The share that counts of each mention but a referent's strongest."""
TOPIC = 0.25
"""The weight that a document's subject always has. With no subject, it is the least that the `opener` has."""
FAVOUR = 3
"""How many times its weight a subject counts for the pronouns that it governs."""
MARGIN = 1.5
"""How many times the runner-up's weight the winner needs."""
_NEAR = 8
"""A person named this few tokens back is in mind, whatever their place in the sentence."""
_MEMORY = 60


class Trace(NamedTuple):
    referent: Referent
    line: int
    token: int
    weight: float


class Salience:
    def __init__(self, topic: Referent | None, opener: Referent | None) -> None:
        self.topic, self.opener = topic, opener
        self._traces: deque[Trace] = deque(maxlen=_MEMORY)

    def note(self, referent: Referent, line: Line, token: int, least: float = 0) -> None:
        self._traces.append(Trace(referent, line.number, token, max(least, prominence(line, token))))

    def best(
        self,
        line: Line,
        token: int,
        fit: Callable[[Referent], float],
        *,
        reach: int,
        floor: float,
        favoured: int | None = None,
    ) -> Referent | None:
        """The clear favourite within `reach` sentences, if any. `favoured` is a token that syntax points to."""
        weights: dict[Referent, list[float]] = {}
        for trace in reversed(self._traces):
            if (distance := line.number - trace.line) > reach:
                break
            boost = FAVOUR if distance == 0 and trace.token == favoured else 1
            is_near = (
                distance == 0 and token - trace.token <= _NEAR and trace.referent.type == PERSON and trace.weight > 0.3
            )
            weight = max(trace.weight, 0.8) if is_near else trace.weight
            weights.setdefault(trace.referent, []).append(weight * DECAY**distance * boost)
        scores = {referent: max(each) + ECHO * (sum(each) - max(each)) for referent, each in weights.items()}
        if self.topic:
            scores[self.topic] = scores.get(self.topic, 0) + TOPIC
        elif self.opener:
            scores[self.opener] = max(scores.get(self.opener, 0), TOPIC)
        ranked = sorted(((score * fit(referent), referent) for referent, score in scores.items()), key=lambda x: -x[0])
        if not ranked or ranked[0][0] <= floor or (len(ranked) > 1 and ranked[0][0] < MARGIN * ranked[1][0]):
            return None
        return ranked[0][1]


def prominence(line: Line, token: int) -> float:
    """How much a noun's place in its sentence draws attention to it."""
    deps, heads = line.sentence.deps, line.sentence.heads
    if line.depths[token]:
        return 0.1
    token = line.anchor(token)
    dep = deps[token]
    if dep in SUBJECTS:
        return 0.8 if deps[heads[token]] in ("relcl", "advcl", "ccomp") else 1.0
    if dep == "ROOT":
        return 0.8
    if dep == "poss":
        return 0.7 if deps[line.anchor(heads[token])] in SUBJECTS else 0.4
    if dep in ("dobj", "dative", "attr"):
        return 0.7
    return 0.15 if dep in ("compound", "amod", "nmod") else 0.35
