from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbbuilder.extractors.openie import extractions, phrases_of, spelled
from kbbuilder.extractors.openie.phrases import MAX_CHARS
from kbbuilder.records import Document, Mention, Parse, Sentence, arcs_of

PHRASES = {
    "Microsoft acquired GitHub in 2018.": {"Microsoft|acquired|GitHub"},
    "GitHub was acquired by Microsoft in 2018.": {"GitHub|was acquired by|Microsoft", "GitHub|was acquired in|2018"},
    "Jane Roe was born in Leeds and lives in Paris.": {"Jane Roe|was born in|Leeds", "Jane Roe|lives in|Paris"},
    "Born in Leeds, Jane Roe joined Siemens.": {"Jane Roe|was born in|Leeds", "Jane Roe|joined|Siemens"},
    "Jane Roe moved to Paris in 1990.": {"Jane Roe|moved to|Paris"},
    "Jane Roe, the chief executive of Siemens, resigned.": {"Jane Roe|is the chief executive of|Siemens"},
    "Siemens's former chairman, John Lang, resigned.": {"John Lang|is the former chairman of|Siemens"},
    "Siemens, which Jane Roe joined, is growing.": {"Jane Roe|joined|Siemens"},
    "Siemens is a company based in Munich.": {"Siemens|is based in|Munich"},
    "Siemens sued Nokia and Ericsson.": {"Siemens|sued|Nokia", "Siemens|sued|Ericsson"},
    "Siemens filed a lawsuit against Nokia.": {"Siemens|filed a lawsuit against|Nokia"},
    "Siemens also tried to buy Nokia.": {"Siemens|tried to buy|Nokia"},
    "Siemens didn't buy Nokia.": {"Siemens|did not buy|Nokia"},
    "Siemens may buy Nokia.": {"Siemens|may buy|Nokia"},
    "Siemens won't buy Nokia or join Ericsson.": {"Siemens|will not buy|Nokia", "Siemens|will not join|Ericsson"},
    "Jane Roe no longer works for Siemens.": {"Jane Roe|no longer works for|Siemens"},
    "Prices will rise if Siemens buys Nokia.": set(),
    "Did Siemens buy Nokia?": set(),
    "Officials denied that Siemens bought Nokia.": set(),
    "Neither Siemens nor Ericsson bought Nokia.": set(),
    "Siemens sued a supplier of parts for the phones of Nokia.": set(),
}


def read(arcs):
    found = phrases_of(arcs)
    pairs = ((arc.arguments(phrase.inverse), phrase.text) for arc in arcs if (phrase := found.get(arc.kb_id)))
    names = ("name", "date")
    return {
        f"{one.text}|{text}|{other.text}" for (one, other), text in pairs if one.kind in names and other.kind in names
    }


@pytest.mark.parametrize("text", PHRASES)
def test_phrases(parse, text):
    arcs = list(arcs_of("document", parse(text)))
    assert arcs and read(arcs) == PHRASES[text]


def test_a_phrase_does_not_depend_on_the_batch(parse):
    arcs = list(arcs_of("document", parse(" ".join(list(PHRASES)[:8]))))
    singly = {kb_id: phrase for arc in arcs for kb_id, phrase in phrases_of([arc]).items()}
    assert singly and singly == phrases_of(arcs) == phrases_of(sorted(arcs, key=lambda arc: arc.rank))


def test_extractions_need_no_mentions(analyser):
    text = "Last year the old mill, which stands on a hill, sold flour and oats to the bakery."
    [[sentence]] = analyser.sentences([Document.of_text(text)])
    found = [
        (each.relation, *(spelled(sentence, range(*span)) for span in each.arguments)) for each in extractions(sentence)
    ]
    assert found == [
        ("sold", "the old mill", "flour", "to the bakery", "Last year"),
        ("sold", "the old mill", "oats", "to the bakery", "Last year"),
        ("stands on", "the old mill", "a hill"),
    ]


def sentence_of(tokens):
    """From (word, tag, dep, head) rows. Every proper noun is a name."""
    words, tags, deps, heads = zip(*tokens, strict=True)
    starts, text = [], ""
    for word in words:
        starts.append(len(text))
        text += word + " "
    mentions = tuple(
        Mention(starts[n], starts[n] + len(word), n, n + 1, n, word, "ORG", entity=str(n))
        for n, word in enumerate(words)
        if tags[n] == "NNP"
    )
    return Sentence(0, len(text), text, words, tuple(starts), words, tags, deps, heads, mentions)


def arcs_in(sentence):
    return list(islice(arcs_of("document", Parse((sentence,), ())), 200))


@pytest.mark.parametrize("link", ["conj", "ccomp", "xcomp", "advcl", "relcl"])
def test_a_sentence_of_5000_nested_tokens(link):
    tokens = [("Acme", "NNP", "nsubj", 1), ("bought", "VBD", "ROOT", 1), ("Beta", "NNP", "dobj", 1)]
    for verb in range(3, 5000, 2):
        tokens += [("sued", "VBD", link, verb - 2), ("Zeta", "NNP", "dobj", verb)]
    sentence = sentence_of(tokens)
    assert extractions(sentence)[0].relation == "bought"
    assert ("Acme|sued|Zeta" in read(arcs_in(sentence))) == (link in ("conj", "advcl"))


WORDS = "Acme/NNP Beta/NNP bought/VBD is/VBZ based/VBN to/TO of/IN founder/NN firms/NNS who/WP 's/POS a/DT ,/, -/HYPH"
DEPS = "nsubj dobj attr prep pobj pcomp conj appos relcl acl xcomp ccomp advcl aux neg poss compound amod advmod acomp"


@settings(max_examples=100)
@given(st.data())
def test_any_tree_gives_spans_in_the_sentence_and_short_phrases(data):
    order = data.draw(st.integers(1, 12).flatmap(lambda size: st.permutations(range(size))))
    tokens = {}
    for place, token in enumerate(order):
        word, tag = data.draw(st.sampled_from(WORDS.split())).split("/")
        dep = data.draw(st.sampled_from(DEPS.split())) if place else "ROOT"
        tokens[token] = word, tag, dep, order[data.draw(st.integers(0, max(place - 1, 0)))]
    sentence = sentence_of(tokens[token] for token in sorted(tokens))
    for each in extractions(sentence):
        assert each.relation and all(0 <= first < stop <= len(order) for first, stop in each.arguments)
    assert all(0 < len(phrase.text) <= MAX_CHARS for phrase in phrases_of(arcs_in(sentence)).values())
