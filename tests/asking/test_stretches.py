from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from kbbuilder.usecases.querying.asking.stretches import MAX_CHARS, stretches


@given(
    st.lists(st.sampled_from(["It was late. " * 30, "word " * 90, "x" * 700, "\n\n", " ", "\xa0", "é"]), max_size=12)
)
def test_stretches_are_bounded_and_leave_out_only_white_space(parts):
    text = "".join(parts)
    cuts = list(stretches(text))
    assert all(0 < end - start <= MAX_CHARS for start, end in cuts)
    assert all(one[1] <= other[0] for one, other in pairwise(cuts))
    assert "".join("".join(text[start:end] for start, end in cuts).split()) == "".join(text.split())


def test_a_stretch_ends_with_a_paragraph_or_else_a_sentence():
    paragraph = "Mr. Holm came home late. " * 30
    for text, ending in ((f"{paragraph}Next\n\n{paragraph}", "Next"), (paragraph * 2, "late.")):
        assert text[slice(*next(stretches(text)))].endswith(ending)
