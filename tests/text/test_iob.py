import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbbuilder.errors import InputError
from kbbuilder.records.tokens import Chunk
from kbbuilder.text.iob import decode

TYPES = st.sampled_from(["ORG", "GPE", "WORK-OF-ART"])
LAYOUTS = st.lists(st.tuples(st.integers(0, 2), st.integers(1, 4), TYPES), max_size=8)
LABELS = st.lists(st.just("O") | st.builds("{}-{}".format, st.sampled_from("BILUES"), TYPES), max_size=20)


def encode(layout, scheme):
    labels, chunks = [], []
    for gap, size, kind in layout:
        touches = bool(chunks) and not gap and chunks[-1].type == kind
        prefixes = {
            "IOB1": ("B" if touches else "I") + "I" * (size - 1),
            "IOB2": "B" + "I" * (size - 1),
            "BILOU": "U" if size == 1 else "B" + "I" * (size - 2) + "L",
            "BIOES": "S" if size == 1 else "B" + "I" * (size - 2) + "E",
        }[scheme]
        labels += ["O"] * gap
        chunks.append(Chunk(len(labels), len(labels) + size, kind))
        labels += [f"{prefix}-{kind}" for prefix in prefixes]
    return labels, chunks


@given(LAYOUTS, st.sampled_from(["IOB1", "IOB2", "BILOU", "BIOES"]))
def test_every_scheme_round_trips(layout, scheme):
    labels, chunks = encode(layout, scheme)
    assert decode(labels) == chunks


@given(LABELS)
def test_each_tagged_token_is_in_exactly_one_chunk_of_its_type(labels):
    covered = [(index, chunk.type) for chunk in decode(labels) for index in range(chunk.first, chunk.stop)]
    assert covered == [(index, label[2:]) for index, label in enumerate(labels) if label != "O"]


@pytest.mark.parametrize(
    ("labels", "chunks"),
    [
        ("O I-ORG I-ORG", [(1, 3, "ORG")]),
        ("B-ORG I-GPE", [(0, 1, "ORG"), (1, 2, "GPE")]),
        ("B-ORG L-ORG I-ORG", [(0, 2, "ORG"), (2, 3, "ORG")]),
        ("b-per i-PERSON U-", [(0, 2, "PERSON"), (2, 3, "")]),
    ],
)
def test_slips_are_mended(labels, chunks):
    assert decode(labels.split()) == chunks


def test_what_is_no_tag_is_named():
    with pytest.raises(InputError, match="NNP"):
        decode(["NNP"])
