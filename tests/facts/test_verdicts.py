import pytest

from kbbuilder.facts.verdicts import placed
from kbbuilder.records import Mention, Sentence
from kbbuilder.records.stored import Verdict

TEXT = "Norvik Robotics chief executive Ada Roe joined the Party for Labour and Renewal."
TYPES = {"Norvik Robotics": "ORG", "chief executive": "ROLE", "Ada Roe": "PERSON", TEXT[51:-1]: "ORG"}


def span(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


@pytest.mark.parametrize(
    ("marked", "kind", "meant"),
    [
        ("Roe", "PERSON", "Ada Roe"),
        ("Ada Roe", "ORG", "Ada Roe"),
        ("chief executive Ada Roe", None, "Ada Roe"),
        ("chief executive Ada Roe", "MISC", "Ada Roe"),
        ("Norvik Robotics chief executive Ada Roe", "PERSON", "Ada Roe"),
        ("Norvik Robotics chief executive", "ROLE", "chief executive"),
        ("executive", None, "chief executive"),
    ],
)
def test_a_verdict_finds_its_mentions_when_their_spans_have_moved(marked, kind, meant):
    mentions = tuple(Mention(*span(words), 0, 0, 0, words, own) for words, own in TYPES.items())
    sentence = Sentence(0, len(TEXT), TEXT, (), (), (), (), (), (), mentions)
    verdict = Verdict(TEXT, span(marked), span("the Party for Labour"), "member_of", head_type=kind)
    [(_, head, tail)] = placed(sentence, (verdict,))
    assert (head.text, tail.text) == (meant, "Party for Labour and Renewal")
