import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbbuilder.config import Config, Relation, TextSettings
from kbbuilder.errors import ConfigError, IdleError
from kbbuilder.extractors.features import normalised_path
from kbbuilder.extractors.patterns import PatternExtractor
from kbbuilder.extractors.patterns.syntax import wordings
from kbbuilder.extractors.protocol import Context
from kbbuilder.records import Document, Neighbourhood, arcs_of
from kbbuilder.text import Analyser

SUPPLIES = ("{head} [supplies|equips] {tail}", "{head} is a supplier [to|of] {tail}")


@pytest.fixture
def extractor(analyser, tmp_path):
    def extractor(*patterns, head=("ORG",), tail=("ORG",)):
        config = Config(relations={"mine": Relation(head=head, tail=tail, patterns=patterns)})
        return PatternExtractor(Context(config, tmp_path, analyser.analyse, "analysis"))

    return extractor


@pytest.fixture
def matches(parse):
    def matches(extractor, text):
        arcs = {arc.kb_id: arc for arc in arcs_of("document", parse(text)) if arc.head.kind != "pronoun"}
        votes = extractor.vote(list(arcs.values()), Neighbourhood())
        return {tuple(mention.text for mention in arcs[vote.arc].arguments(vote.inverse)): vote for vote in votes}

    return matches


@pytest.mark.parametrize(
    "text",
    [
        "Intel supplies Boeing.",
        "Intel has long supplied Boeing.",
        "Intel equipped Boeing in 2001.",
        "Boeing is supplied by Intel.",
        "Intel, which supplies Boeing, grew quickly.",
        "Boeing, supplied by Intel, grew quickly.",
        "Intel, a major supplier to Boeing, grew quickly.",
        "Boeing's supplier Intel grew quickly.",
        "Intel designed the chips and supplied Boeing.",
    ],
)
def test_one_phrase_covers_its_other_wordings(text, extractor, matches):
    assert set(matches(extractor(*SUPPLIES), text)) == {("Intel", "Boeing")}


@pytest.mark.parametrize(
    "text",
    [
        "Intel is one of the largest suppliers to Boeing.",
        "Intel, the largest supplier of parts to Boeing, grew quickly.",
        "Intel is one of the suppliers to Boeing.",
        "Boeing supplier Intel grew quickly.",
    ],
)
def test_a_description_covers_its_other_wordings(text, extractor, matches):
    assert set(matches(extractor("{head}, a supplier to {tail}"), text)) == {("Intel", "Boeing")}


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("{head} sponsors {tail}", "Boeing is sponsored by Intel."),
        ("{head} contracts with {tail}", "Intel has long contracted with Boeing."),
    ],
)
def test_a_verb_that_looks_like_a_noun_is_read_as_a_verb(pattern, text, extractor, matches):
    assert set(matches(extractor(pattern), text)) == {("Intel", "Boeing")}


def test_a_pattern_links_concepts(pipeline, tmp_path):
    analyse = Analyser(TextSettings(concepts=True), pipeline).analyse
    relation = Relation(head=["CONCEPT"], tail=["CONCEPT"], patterns=["{head} is used for {tail}"])
    patterns = PatternExtractor(Context(Config(relations={"mine": relation}), tmp_path, analyse, "analysis"))
    texts = [
        "Neural networks are widely used for speech recognition.",
        "We use neural networks for speech recognition.",
        "The use of neural networks for speech recognition is common.",
    ]
    for parsed in analyse([Document.of_text(text) for text in texts]):
        arcs = {arc.kb_id: arc for arc in arcs_of("document", parsed)}
        (vote,) = patterns.vote(list(arcs.values()), Neighbourhood())
        found = [mention.text.lower() for mention in arcs[vote.arc].arguments(vote.inverse)]
        assert found == ["neural networks", "speech recognition"]


def test_a_vote_has_the_precision_of_the_surest_pattern_that_matches(extractor, matches):
    patterns = extractor("{head} supplies {tail} @0.5", "{head} supplies {tail} with chips @0.8")
    assert [vote.score for vote in matches(patterns, "Intel supplies Boeing.").values()] == [0.5]
    assert [vote.score for vote in matches(patterns, "Intel supplies Boeing with chips.").values()] == [0.8]


def test_coordinated_arguments_each_get_a_vote(extractor, matches):
    found = matches(extractor(*SUPPLIES), "Intel and Microsoft supplied Boeing and Airbus.")
    assert set(found) == {(head, tail) for head in ("Intel", "Microsoft") for tail in ("Boeing", "Airbus")}


@pytest.mark.parametrize(
    "text",
    [
        "A rival of Intel supplied Boeing.",
        "Intel supplied Boeing's rivals.",
        "Intel sued a supplier to Boeing.",
        "Intel supplied Canada.",
    ],
)
def test_the_words_alone_are_not_enough(text, extractor, matches):
    assert not matches(extractor(*SUPPLIES), text)


def test_a_word_beside_the_path_is_required(extractor, matches):
    patterns = extractor("{head} sells engines to {tail}")
    assert matches(patterns, "Intel has sold large engines to Boeing.")
    assert not matches(patterns, "Intel sells chips to Boeing.")


def test_the_reason_shows_the_words_that_matched(extractor, matches):
    (vote,) = matches(extractor(*SUPPLIES), "Intel is a supplier of Boeing.").values()
    assert vote.reason == "{head} is a supplier of {tail}"


def test_gaps_typed_slots_and_optional_words(extractor, matches):
    patterns = extractor("{head} ( [since|] ... {DATE} , {tail:GPE} )", tail=())
    assert set(matches(patterns, "Boeing (since about 1916, Seattle) makes jets.")) == {("Boeing", "Seattle")}
    assert not matches(patterns, "Boeing (since about 1916, Microsoft) makes jets.")


def test_a_normalised_path_is_a_pattern(extractor, matches, parse):
    (arc,) = arcs_of("document", parse("Boeing was sued by Intel."))
    assert normalised_path(arc, inverse=True) == "H <subj sue obj> T"
    assert set(matches(extractor("{head} <subj sue obj> {tail}"), "Intel sued Boeing.")) == {("Intel", "Boeing")}


def test_votes_do_not_depend_on_the_batch(extractor, parse):
    patterns = extractor(*SUPPLIES)
    arcs = list(arcs_of("document", parse("Intel and Microsoft supplied Boeing. Airbus is supplied by Siemens.")))
    together = set(patterns.vote(arcs, Neighbourhood()))
    assert len(together) == 3
    assert together == {vote for arc in reversed(arcs) for vote in patterns.vote([arc], Neighbourhood())}


def test_the_version_follows_the_patterns_and_types(extractor):
    versions = [extractor(*SUPPLIES), extractor(*SUPPLIES[:1]), extractor(*SUPPLIES, head=("PERSON",))]
    assert len({each.version for each in versions}) == 3
    assert versions[0].version == extractor(*SUPPLIES).version


def test_without_patterns_it_is_idle(extractor):
    with pytest.raises(IdleError, match="patterns"):
        extractor()


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("{head} [sells|ships to {tail}", "square bracket"),
        ("[{head} sells|buys] {tail}", "inside square brackets"),
        ("{head} sells {thing} to {tail}", "no slot"),
        ("{head} <subj sell {tail}", "alternate"),
        ("{head} sells to {tail} ...", "gap"),
        ("{head} sells to {tail} @80%", "above 0 and below 1"),
        ("{head}" + " [a b|c]" * 20 + " {tail}", "wordings"),
    ],
)
def test_a_malformed_pattern_is_refused_at_once(pattern, cause, extractor):
    with pytest.raises(ConfigError, match=rf"relations\.mine\.patterns.*{cause}"):
        extractor(pattern)


@given(st.lists(st.text("[]|<>.{} aB-'", max_size=6), min_size=3, max_size=3))
def test_any_pattern_is_refused_or_keeps_both_slots(parts):
    try:
        found = wordings("mine", f"{parts[0]}{{head}}{parts[1]}{{tail}}{parts[2]}")
    except ConfigError:
        return
    for wording in found:
        assert [term.slot for term in wording.terms if term.slot in ("head", "tail")] == ["head", "tail"]
