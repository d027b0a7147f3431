from hypothesis import given
from hypothesis import strategies as st

from kbbuilder.records import Mention, Parse, Sentence, arcs_of, pairs_left_out
from kbbuilder.records.arcs import ENDS, FOLLOWERS, MAX_CLIQUE, MAX_EXCERPT


def listing(entities, types=None, heads=None):
    """A sentence of one word for each mention."""
    words = tuple(f"word{index:04}" for index in range(len(entities)))
    starts = tuple(9 * index for index in range(len(words)))
    mentions = tuple(
        Mention(
            start, start + 8, index, index + 1, index, words[index], types[index] if types else "ORG", entity=entity
        )
        for index, (start, entity) in enumerate(zip(starts, entities, strict=True))
    )
    text, blank = " ".join(words), ("",) * len(words)
    return Sentence(0, len(text), text, words, starts, words, blank, blank, heads or (0,) * len(words), mentions)


def test_two_dates_one_entity_and_an_unresolved_mention_make_no_arc():
    parse = Parse((listing(["a", "a", None, "d1", "d2"], ["ORG", "ORG", "PERSON", "DATE", "DATE"]),), ())
    assert [arc.pair for arc in arcs_of("doc", parse)] == [("a", "d1"), ("a", "d2")] * 2
    assert sum("" in arc.pair for arc in arcs_of("doc", parse, unresolved=True)) == 4


@given(st.integers(2, 200))
def test_every_pair_is_an_arc_or_is_counted_as_left_out(size):
    parse = Parse((listing([f"e{index}" for index in range(size)]),), ())
    arcs = list(arcs_of("doc", parse))
    assert len({arc.kb_id for arc in arcs}) + pairs_left_out(parse) == size * (size - 1) // 2
    assert (pairs_left_out(parse) == 0) == (size <= MAX_CLIQUE)
    assert size <= MAX_CLIQUE or len(arcs) <= (2 * ENDS + FOLLOWERS) * size
    assert {("e0", f"e{size // 2}"), (f"e{size // 2 - 1}", f"e{size - 1}")} <= {arc.pair for arc in arcs}
    for arc in arcs:
        assert len(arc.excerpt) <= MAX_EXCERPT + 7
        excerpt, places = arc.quoted()
        assert (excerpt[places[0] : places[1]], excerpt[places[2] : places[3]]) == (arc.head.text, arc.tail.text)


@given(st.data())
def test_a_path_is_a_chain_of_dependencies_that_repeats_no_token(data):
    heads = (0, *(data.draw(st.integers(0, index)) for index in range(8)))
    source, target = data.draw(st.integers(0, 8)), data.draw(st.integers(0, 8))
    up, down = listing(["e"] * 9, heads=heads).path(source, target)
    path = up + down
    assert (path[0], path[-1], len(set(path))) == (source, target, len(path))
    assert [heads[token] for token in up[:-1]] == up[1:]
    assert [heads[token] for token in down] == [up[-1], *down][: len(down)]
