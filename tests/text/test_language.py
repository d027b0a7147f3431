import msgspec
import pytest

from kbbuilder.records import Document, Parse
from kbbuilder.text import language_of, unread_reason
from kbbuilder.text.gazetteer import Gazetteer
from kbbuilder.text.language import readable
from kbbuilder.text.pieces import pieces

ENGLISH = ["Halvex Systems is based in Leeds.", "Mara Tolland founded Halvex Systems.", "Norland owns Halvex Systems."]
OTHERS = {
    "es": [
        "La empresa tiene su sede en Leeds desde hace muchos años.",
        "Mara Tolland no fundó Tessel Labs.",
        "Sus productos se venden en toda Europa y son muy conocidos.",
    ],
    "de": [
        "Die Firma wurde 1990 von Nora Voss in Bremen gegründet und gehört heute zu Norvane.",
        "Mara Tolland arbeitet nicht für Tessel Labs.",
        "Ihre Produkte werden in ganz Europa verkauft und sind sehr bekannt.",
    ],
    "ru": [
        "Компания была основана в 1990 году и теперь принадлежит крупному банку.",
        "Она не работает в Tessel Labs.",
        "Её продукция продаётся по всей Европе.",
    ],
}


def split(text, language="en"):
    document = Document.of_text(text)
    kept, unread = readable(document, list(pieces(document, Gazetteer(()))), language)
    return [piece.text for piece in kept], [(text[each.start : each.end], each.language) for each in unread]


@pytest.mark.parametrize("language", OTHERS)
@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_the_english_of_a_bilingual_text_is_read_and_the_rest_is_named(language, gap):
    other = OTHERS[language]
    assert split(gap.join(ENGLISH + other)) == (ENGLISH, [(gap.join(other), language)])
    assert split(gap.join(other + ENGLISH)) == (ENGLISH, [(gap.join(other), language)])
    in_turn = gap.join(sentence for pair in zip(ENGLISH, other, strict=True) for sentence in pair)
    assert split(in_turn) == (ENGLISH, [(sentence, language) for sentence in other])


@pytest.mark.parametrize("language", OTHERS)
def test_a_text_in_another_language_is_left_whole(language):
    text = f"Halvex Systems\n\n{' '.join(OTHERS[language])}\n"
    assert split(text) == ([], [(text, language)])


@pytest.mark.parametrize(
    "text",
    [
        "José María Ruiz de la Peña (nacido en la ciudad de México) is a poet.",
        "Jean-Luc Dubois, Société Générale du Nord, Aix-en-Provence",
        "zoltrexin inhibits cyclooxygenase in vitro",
        'Roe wrote: "No tenemos nada que decir. Esta empresa nunca fue nuestra."',
        "Its motto is «Je maintiendrai toujours notre belle liberté».",
        "Roe left. C'est la vie. Lund stayed.",
    ],
)
def test_names_and_short_quotations_do_not_count(text):
    assert split(text)[1] == []


def test_a_pipeline_for_another_language_leaves_the_english():
    english = "The company was founded by two sisters and now belongs to a large bank."
    assert split(" ".join([*OTHERS["de"], english]), "de") == (OTHERS["de"], [(english, "en")])


def test_a_multilingual_pipeline_reads_everything():
    assert split(" ".join(OTHERS["de"] + ENGLISH), "xx")[1] == []


def test_a_pipelines_language_is_found_without_loading_it(pipeline, tmp_path):
    (tmp_path / "meta.json").write_text('{"lang": "fr"}')
    assert [language_of(name) for name in (pipeline, "de_core_news_sm", str(tmp_path))] == ["en", "de", "fr"]


def test_what_is_unread_makes_no_mentions_and_is_placed(parse):
    text = " ".join(ENGLISH + OTHERS["es"])
    parsed = parse(text)
    assert "Tessel Labs" not in {entity.name for entity in parsed.entities}
    reason = unread_reason(Document.of_text(text), parsed.unread, "en")
    assert f"character {text.index('La empresa')} (“La empresa tiene" in reason and '"es"' in reason


def test_a_parse_stored_without_languages_lead_ins_and_scores_still_opens(parse):
    parsed = parse(ENGLISH[0])
    sentences, entities, *_ = msgspec.to_builtins(parsed)
    old = msgspec.msgpack.encode([[sentence[:10] for sentence in sentences], entities])
    unscored = tuple(msgspec.structs.replace(each, scores=(), statuses=()) for each in parsed.sentences)
    assert msgspec.msgpack.decode(old, type=Parse) == msgspec.structs.replace(parsed, sentences=unscored)
