"""SciERC's USED-FOR from all the training labels, measured from raw text in concept mode.

The baseline's patterns are the exact words between labelled pairs, each scored by its precision in training.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from datasets.scierc import Abstract, Pair, load, overlap
from few_shot import exact
from few_shot.scierc import NAME, SETTINGS, figures_of
from few_shot.teaching import Pupil, means
from labelled.labels import candidates, import_rows, row, spans

from kbbuilder import KnowledgeBase
from kbbuilder.config import Relation
from kbbuilder.records import Arc


def supervised(folder: Path, abstracts: Sequence[Abstract]) -> dict[str, object]:
    training = load(folder / "train.json")
    documents, measured = [each.document for each in training], [each.document for each in abstracts]
    with TemporaryDirectory() as scratch, KnowledgeBase(scratch) as kb:
        pupil = Pupil(kb, concepts=True)
        pupil.declare({NAME: SETTINGS})
        pairs = zip(training, candidates(kb, documents), strict=True)
        import_rows(kb, (each for abstract, arcs in pairs for each in _rows(abstract, arcs)))
        found = pupil.learn_and_read({NAME: SETTINGS}, measured)
    patterns = _exact_patterns(training)
    baseline = exact.matches({NAME: Relation()}, {NAME: patterns}, exact.instances(measured, concepts=True))
    return means([figures_of(abstracts, found, baseline)])


def _is_gold(abstract: Abstract, pair: Pair) -> bool:
    return any(overlap(pair[0], head) and overlap(pair[1], tail) for head, tail in abstract.used_for)


def _rows(abstract: Abstract, arcs: Sequence[Arc]) -> Iterator[dict[str, object]]:
    for arc in arcs:
        directions = [inverse for inverse in (False, True) if _is_gold(abstract, spans(arc, inverse))]
        yield from [row(arc, inverse, NAME) for inverse in directions] or [row(arc, False, None)]


def _exact_patterns(training: Sequence[Abstract]) -> dict[exact.Pattern, float]:
    by_id = {each.document.id: each for each in training}
    seen = exact.instances([each.document for each in training], concepts=True)
    totals = Counter(each.pattern for each in seen)
    right = Counter(each.pattern for each in seen if _is_gold(by_id[each.document], each.spans))
    return {pattern: count / (totals[pattern] + 1) for pattern, count in right.items()}
