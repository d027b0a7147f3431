from hypothesis import example, given, settings
from hypothesis import strategies as st

from kbbuilder.records import Mention, Sentence, arc_between
from kbbuilder.records.passages import pieces

FILLER = st.sampled_from([0, 1, 100, 170, 180, 340, 350, 360, 690, 2000]).flatmap(lambda n: st.integers(n, n + 9))


@settings(max_examples=150)
@given(FILLER, FILLER, FILLER, st.booleans(), st.just(""))
@example(200, 5, 5, False, "… ")
@example(340, 0, 188, False, "… ")
def test_pieces_mark_the_mentions_in_a_sentence_or_its_excerpt(before, between, after, inverse, opening):
    text = f"{opening}{'😀' * before}Ada{'y' * between}Bo{'z' * after}"
    first, second = (
        Mention(50 + text.index(name), 50 + text.index(name) + len(name), 0, 1, 0, name, "PERSON")
        for name in ("Ada", "Bo")
    )
    arc = arc_between("d", Sentence(50, 50 + len(text), text, (), (), (), (), (), ()), first, second)
    head, tail = arc.arguments(inverse)
    cut = pieces(arc.excerpt, 50, (head.start, head.end), (tail.start, tail.end))
    assert "".join(piece.text for piece in cut) == arc.excerpt
    assert {role: text for text, role in cut if role} == {"head": head.text, "tail": tail.text}
