"""Names in the lines that are not parsed, such as headings. They make no arcs, and no entity of their own."""

from collections.abc import Iterator, Sequence

from kbbuilder.english.name_lexicon import PERSON
from kbbuilder.records import Mention, Parse, Sentence
from kbbuilder.records.user_knowledge import GazetteerEntry
from kbbuilder.text.gazetteer import Gazetteer


def names_in_headings(text: str, sentences: Sequence[Sentence], parse: Parse) -> Iterator[Mention]:
    """Wherever the text outside the `sentences` repeats one of their names, or a surname."""
    gaps, done = [], 0
    for start, end in [*((sentence.start, sentence.end) for sentence in sentences), (len(text), len(text))]:
        if text[done:start].strip():
            gaps.append((done, start))
        done = max(done, end)
    if not gaps:
        return
    names = {(each.entity, each.text, each.type) for each in parse.mentions if each.entity and each.kind == "name"}
    names |= {(entity, name.split()[-1], kind) for entity, name, kind in names if kind == PERSON and name[-1].islower()}
    gazetteer = Gazetteer([GazetteerEntry(entity, name, kind) for entity, name, kind in sorted(names)])
    for origin, end in gaps:
        for found in gazetteer.find(text[origin:end]):
            start, stop = origin + found.start, origin + found.end
            yield Mention(
                start, stop, 0, 0, 0, " ".join(text[start:stop].split()), found.type, "name", found.external_id
            )
