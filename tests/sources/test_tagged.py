import pytest

from kbbuilder.sources import read

WORDS = ["Ida", "Brandt", "'s", "firm", "(", '"', "Tarn", '"', ")", "did", "n't", "pay", "$", "5", "."]
TEXT = "Ida Brandt's firm (\"Tarn\") didn't pay $5."


def tags(first, second, single):
    return [first, second, *"OOOO", single, *"OOOOOOOO"]


def names(document):
    return [(document.text[tag.start : tag.end], tag.label) for tag in document.tags if tag.label != "O"]


@pytest.mark.parametrize("name", ["a.conll", "train.txt"])
@pytest.mark.parametrize(
    "line", ["{word} {tag}", "{word}\t{tag}", "{word} NN B-NP {tag}", "{number}\t{word}\t{tag}\tO"]
)
@pytest.mark.parametrize(
    "scheme", [("B-PER", "I-PER", "B-ORG"), ("I-PER", "I-PER", "I-ORG"), ("B-PER", "L-PER", "U-ORG")]
)
def test_conll_becomes_natural_text_with_its_tags(write, load, name, line, scheme):
    rows = enumerate(zip(WORDS, tags(*scheme), strict=True), 1)
    sentence = "".join(line.format(number=number, word=word, tag=tag) + "\n" for number, (word, tag) in rows)
    (document,) = load(write(name, f"# a comment\n{sentence}\n{sentence}"))
    assert (document.text, document.fully_tagged, len(document.tags)) == (f"{TEXT}\n\n{TEXT}", True, 2 * len(WORDS))
    assert names(document) == 2 * list(zip(["Ida", "Brandt", "Tarn"], scheme, strict=True))


def test_docstart_parts_documents_and_a_bad_one_spoils_no_other(write):
    content = "".join(f"-DOCSTART- -X- O O\n\n{body}\nleft O\n\n" for body in ["Ida B-PER", "Tarn", "Ole B-PER"])
    refused, *documents = read([write("a.conll", content)])
    assert "line 8" in refused.reason
    assert [document.text for document in documents] == ["Ida left", "Ole left"]


def test_docbin_keeps_its_text_tags_and_ids(write, load):
    from spacy.tokens import Doc, DocBin, Span
    from spacy.vocab import Vocab

    spaced = Doc(Vocab(), ["👩‍🔬", "Tarn", "left", "."], [True, True, False, False])
    spaced.ents = [Span(spaced, 1, 2, "ORG", kb_id="Q1")]
    unspaced = Doc(Vocab(), WORDS, ents=tags("B-PER", "I-PER", "B-ORG"))
    untagged = Doc(Vocab(), ["Ole", "left"], [True, False])
    first, second, third = load(write("a.spacy", DocBin(docs=[spaced, unspaced, untagged]).to_bytes()))
    assert (first.text, names(first), first.tags[1].entity) == ("👩‍🔬 Tarn left.", [("Tarn", "B-ORG")], "Q1")
    assert (second.text, names(second)[1], second.fully_tagged) == (TEXT, ("Brandt", "I-PER"), True)
    assert (third.text, third.tags, third.fully_tagged) == ("Ole left", (), False)
