"""Gives a label the dates, the sum and the share that the starter pointed to in its sentence."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from kbbuilder.config import Relation
from kbbuilder.english.date_values import absolute_date
from kbbuilder.english.sums import amount_in, share_in
from kbbuilder.records import DATE, Arc, Label
from kbbuilder.records.qualifiers import Qualifiers, before
from kbbuilder.records.statements import qualifier_spans

_SHORT_RANGE = re.compile(r"([12][0-9]{3}) [-–] ([0-9]{2})")
"""As in 1975–76."""


def qualified(label: Label, arc: Arc, relation: Relation, dates: Mapping[str, str]) -> Label:
    """`dates` has the value of each of the document's date entities."""
    if label.inferred:
        return label
    words, spans = arc.sentence.words, qualifier_spans(arc, label.relation)
    start, end = dates_of(arc, label.relation, label.former, dates)
    lead_in = words[max(0, spans["from"][0] - 2) : spans["from"][0] + 1] if start else ()
    qualifiers = Qualifiers(
        start,
        end,
        amount_in(words, *spans["amount"]) if "amount" in spans else None,
        share_in(words, *spans["share"]) if "share" in spans else None,
        ongoing="since" in map(str.lower, lead_in),
        argument=(dates.get(arc.pair[0]) or dates.get(arc.pair[1])) if relation.permanent else None,
    )
    return replace(label, qualifiers=qualifiers)


def dates_of(arc: Arc, relation: str, is_former: bool, dates: Mapping[str, str]) -> tuple[str | None, str | None]:
    """When the sentence has the relation start and end."""
    spans = qualifier_spans(arc, relation)
    start, end = (_date(arc, *spans[name], dates) if name in spans else None for name in ("from", "to"))
    if start and end and spans["from"][1] > spans["to"][0] and spans["to"][1] > spans["from"][0]:
        return (None, end) if is_former else (start, None)
    return (None, None) if start and end and before(end, start) else (start, end)


def _date(arc: Arc, first: int, stop: int, dates: Mapping[str, str]) -> str | None:
    """That of the first date mention there, which knows what "Monday" means. An argument is not its own qualifier."""
    sentence = arc.sentence
    there = (each for each in sentence.mentions if each.type == DATE and each.first < stop and first < each.stop)
    if mention := next(there, None):
        return None if mention in (arc.head, arc.tail) else dates.get(mention.entity or "")
    if short := _SHORT_RANGE.fullmatch(" ".join(sentence.words[max(0, first - 2) : first + 1])):
        year = int(short[1][:2] + short[2])
        return str(year + 100 * (year < int(short[1])))
    value = absolute_date(" ".join(sentence.words[first:stop]))
    return value if value and value >= "1000" else None
