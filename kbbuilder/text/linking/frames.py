"""Which types fit a name's place in its clause: see frames.toml.

A frame is weaker than a clue. It outvotes the pipeline's guess at one mention, but not the rest of the document.
"""

import tomllib
from collections.abc import Iterator
from importlib.resources import files
from itertools import product

from kbbuilder.text.linking.discourse import SUBJECTS, Line, Spot

_FRAMES = {
    context: (tuple(frame["types"]), tuple(frame.get("if_longer", frame["types"])))
    for frame in tomllib.loads(files(__package__).joinpath("frames.toml").read_text(encoding="utf-8"))["frames"]
    for pattern in frame["contexts"].split(",")
    for context in product(*(slot.split("|") for slot in pattern.split()))
}


def fitting_types(spot: Spot) -> tuple[str, ...]:
    """The types that its context allows, or none if the context says nothing."""
    return next((_FRAMES[context][len(spot.core) > 1] for context in _contexts(spot) if context in _FRAMES), ())


def _contexts(spot: Spot) -> Iterator[tuple[str, ...]]:
    """The most specific first."""
    line, token = spot.line, spot.mention.root
    lemmas, deps, heads = line.sentence.lemmas, line.sentence.deps, line.sentence.heads
    for head in line.ancestors(token):
        if deps[token] != "conj":
            break
        token = head
    dep, head = deps[token], heads[token]
    for noun in line.dependents(spot.mention.root, "appos"):
        if noun not in line.covering and dep != "pobj":
            yield lemmas[noun], ":", "_"
    if dep in SUBJECTS:
        # "Born in Leeds, _ moved".
        participles = (verb for verb in line.dependents(head, "advcl") if line.sentence.tags[verb] == "VBN")
        yield from (
            (lemmas[verb], "_") for verb in participles if verb < token and not line.dependents(verb, *SUBJECTS)
        )
    if dep == "nsubj":
        yield from ((lemmas[noun], ":", "_") for noun in line.dependents(head, "attr"))
        for verb in (head, *line.dependents(head, "conj")):
            if verb == head or not line.dependents(verb, "nsubj", "nsubjpass"):
                yield from _as_subject(line, verb)
    elif dep in ("dobj", "nsubjpass"):
        yield from ((lemmas[head], lemmas[particle], "_") for particle in line.dependents(head, "prt"))
        yield lemmas[head], "_"
    elif dep == "poss" or (dep in ("compound", "nmod") and line.word(spot.mention.stop) == line.word(head)):
        yield "_", "'s", lemmas[head]
    elif dep == "appos":
        yield lemmas[head], ":", "_"
    elif dep == "attr":
        yield from ((lemmas[noun], ":", "_") for noun in line.dependents(head, "nsubj"))
    elif dep == "pobj":
        yield lemmas[heads[head]], lemmas[head], "_"
        if deps[head] == "agent":
            yield "_", lemmas[heads[head]]
        yield "*", lemmas[head], "_"


def _as_subject(line: Line, verb: int) -> Iterator[tuple[str, ...]]:
    lemmas = line.sentence.lemmas
    for complement in line.dependents(verb, "prep") + line.dependents(verb, "dobj", "prt"):
        yield from (
            ("_", lemmas[verb], lemmas[complement], lemmas[noun]) for noun in line.dependents(complement, "pobj")
        )
        other = line.covering.get(complement)
        yield "_", lemmas[verb], "NAME" if other and other.mention.kind == "name" else lemmas[complement]
        if line.sentence.tags[complement] == "NNS":
            yield "_", lemmas[verb], "PLURAL"
    yield "_", lemmas[verb]
