"""Linking on its own, from sentences that are built here."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from kbbuilder.config import TextSettings
from kbbuilder.records import Document, Entity, Mention, Sentence
from kbbuilder.records.scores import RelationScore, Statuses
from kbbuilder.text.linking import Leads, likely_duplicates, link, name_keys


def flat(*phrases):
    """A document of one sentence. A phrase is a word, or a mention's text, type and kind."""
    words, starts, mentions, text = [], [], [], ""
    for phrase in phrases:
        form, *rest = (phrase,) if isinstance(phrase, str) else phrase
        if rest:
            mentions.append(Mention(len(text), len(text) + len(form), len(words), len(words) + 1, len(words), *phrase))
        words.append(form)
        starts.append(len(text))
        text += form + " "
    size, lemmas = len(words), tuple(word.lower() for word in words)
    columns = tuple(words), tuple(starts), lemmas, ("NN",) * size, ("ROOT", *["nsubj"] * (size - 1)), (0,) * size
    return Document.of_text(text), [Sentence(0, len(text), text, *columns, tuple(mentions))]


def linked(*phrases, given=None):
    result = link(*flat(*phrases), TextSettings(), Leads(given or {}))
    names = {entity.kb_id: entity.name for entity in result.entities}
    return [names.get(mention.entity) for mention in result.sentences[0].mentions]


def concepts(*texts):
    return [text if text in "()" else (text, "CONCEPT", "concept") for text in texts]


def test_concepts_merge_across_case_and_plural():
    assert len(set(linked(*concepts("Beam Searches", "beam search")))) == 1


def test_concepts_merge_with_their_acronyms():
    found = linked(*concepts("conditional random fields", "(", "CRFs", ")", "CRF"))
    assert found == ["conditional random fields"] * 3


def test_a_generic_concept_has_no_entity():
    assert linked(*concepts("our method", "this approach", "kernel method")) == [None, None, "kernel method"]


@pytest.mark.parametrize(("between", "joined"), [("( x )", False), ("( Photo :", False), ("( Welsh :", True)])
def test_only_a_language_in_brackets_gives_another_name(between, joined):
    first, second = linked(("Harbour Trust", "ORG", "name"), *between.split(), ("Cronfa Harbwr", "ORG", "name"))
    assert (first == second) == joined


def test_short_forms_reach_a_given_entity():
    given = {0: Entity("staff-7", "Dr Helen Marsh", "PERSON", external_id="7")}
    assert linked(("Helen Marsh", "PERSON", "name"), ("Marsh", "PERSON", "name"), given=given) == ["Dr Helen Marsh"] * 2


def test_two_given_entities_of_one_name_stay_two():
    given = {0: Entity("a", "Mercury (planet)", "LOC"), 8: Entity("b", "Mercury (metal)", "LOC")}
    found = linked(("Mercury", "LOC", "name"), ("Mercury", "LOC", "name"), given=given)
    assert found == ["Mercury (planet)", "Mercury (metal)"]


def test_an_endless_name_is_cut_but_keeps_its_identity():
    document, sentences = flat(("A" * 9000 + "x", "ORG", "name"), ("A" * 9000 + "y", "ORG", "name"))
    entities = link(document, sentences, TextSettings()).entities
    assert len(entities) == 2
    assert max(len(name) for entity in entities for name in (entity.name, *entity.aliases)) <= 200


PIECES = [
    "Owen",
    "Pryce",
    "Paris",
    "Texas",
    "Inc.",
    "of",
    "the",
    "Jr.",
    "II",
    "US",
    "he",
    "it",
    "1990",
    "May",
    "é",
    "’s",
]
MARKS = [",", "(", ")", '"', ".", "&", "-"]
FORMS = st.lists(st.sampled_from(PIECES + MARKS), min_size=1, max_size=4).map(" ".join)
SORTS = [("PERSON", "name"), ("GPE", "name"), ("ORG", "name"), ("MISC", "pronoun"), ("DATE", "date"), ("ROLE", "role")]
MENTIONS = st.tuples(FORMS, st.sampled_from([*SORTS, ("CONCEPT", "concept")])).map(lambda pair: (pair[0], *pair[1]))


@given(st.lists(MENTIONS | st.sampled_from([*MARKS, "known", "as", "is", "a"]), max_size=8), MENTIONS, MENTIONS, FORMS)
def test_the_entities_are_exactly_those_of_the_mentions(phrases, first, last, title):
    document, sentences = flat(first, *phrases, last)
    document = Document(document.kb_id, "", "", document.text, title=title, date="2019-01-04")
    result = link(document, sentences, TextSettings())
    mentions = [mention for sentence in result.sentences for mention in sentence.mentions]
    assert {(one.kb_id, one.type) for one in result.entities} == {(m.entity, m.type) for m in mentions if m.entity}
    assert all(name_keys(entity.name) for entity in result.entities)
    assert all(first < second for first, second, _, _ in likely_duplicates(result.entities))


def test_a_name_takes_the_type_that_its_mentions_make_likeliest():
    document, sentences = flat(*[("Zendaro", kind, "name") for kind in ("PERSON", "ORG", "PERSON")])
    chances = [0.4, 0.99, 0.4]
    types = {each: {"ORG": p, "PERSON": 1 - p} for each, p in zip(sentences[0].mentions, chances, strict=True)}
    (entity,) = link(document, sentences, TextSettings(), Leads(types=types)).entities
    assert (entity.name, entity.type) == ("Zendaro", "ORG")


def test_antecedents_of_one_entity_pool_their_chances():
    document, sentences = flat(
        *[(name, "ORG", "name") for name in ("Tarn", "Norvik", "Tarn")], ("it", "MISC", "pronoun")
    )
    *earlier, pronoun = sentences[0].mentions

    def meant(*chances):
        leads = Leads(antecedents={pronoun: dict(zip(earlier, chances, strict=True))})
        *names, found = link(document, sentences, TextSettings(), leads).mentions
        return next((each.text for each in names if each.entity == found.entity), None)

    assert (meant(0.3, 0.35, 0.3), meant(0.2, 0.35, 0.2)) == ("Tarn", None)


@pytest.mark.parametrize(
    ("types", "chance", "kind"),
    [
        ({"PRODUCT": 0.8, "ORG": 0.2}, 0.99, "ORG"),
        ({"PRODUCT": 0.8, "ORG": 0.2}, 0.3, "PRODUCT"),
        ({"GPE": 0.7, "PRODUCT": 0.1, "ORG": 0.2}, 0.99, "GPE"),
    ],
)
def test_a_sure_relation_chooses_between_a_firm_and_a_product_but_unmakes_no_place(types, chance, kind):
    document, [sentence] = flat(("Tarn", "ORG", "name"), "supplies", ("Zendaro", "PRODUCT", "name"))
    sentence = replace(sentence, scores=(RelationScore(0, 2, "supplies", chance, Statuses(1, 0, 0, 0, 0, 0)),))
    parse = link(document, [sentence], TextSettings(), Leads(types={sentence.mentions[1]: types}))
    assert parse.mentions[1].type == kind


def test_a_name_in_lower_case_is_no_common_noun_unless_it_is_used_as_one():
    names = [(name, "ORG", "name") for name in ("Zendaro", "zendaro", "zendaro", "zendaro")]
    assert all(linked(*names))
    assert not any(linked(names[0], "zendaro", "zendaro", names[0], "zendaro"))
