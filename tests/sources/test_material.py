import openpyxl
import pytest

from kbbuilder.errors import InputError
from kbbuilder.records import GazetteerEntry, KnownFact, LabelledSentence
from kbbuilder.sources import kind_of_import, read_gazetteer, read_known_facts, read_labelled

TEXT = "Ida Brandt founded Tarn."
FOUNDED = LabelledSentence(TEXT, (19, 23), (0, 10), "founded_by")
ROW = {"text": TEXT, "head": "Tarn", "tail": "Ida Brandt", "relation": "founded_by"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", ROW),
        ("a.jsonl", ROW | {"head": [19, 23], "tail": [0, 11]}),
        ("a.json", [ROW | {"head": {"text": "Tarn", "start": 19, "end": 23}, "tail": {"start": 0, "end": 10}}]),
        ("a.txt", {"text": TEXT, "h": {"name": "Tarn", "pos": [19, 23]}, "t": {"pos": [0, 10]}, "label": "founded_by"}),
        ("a.csv", f"Sentence;Subject;Object;Label\n{TEXT};tarn; Ida Brandt;founded_by"),
        ("a.csv", f"text,head_start,head_end,tail_start,tail_end,relation\n{TEXT},19.0,23,0,10,founded_by"),
        ("a.csv", f'text,head,tail,relation\n{TEXT},"[19, 23]",0:10,founded_by'),
        ("a.csv", "text,relation\n<e2>Ida Brandt</e2> founded <e1>Tarn</e1>.,founded_by"),
        ("a.TXT", '7\t"<e1>Ida Brandt</e1> founded <e2>Tarn</e2>."\r\nfounded_by(e2,e1)\r\nComment:\r\n\r\n'),
    ],
)
def test_a_labelled_sentence_in_any_form(write, name, content):
    path = write(name, content)
    assert (read_labelled(path), kind_of_import(path)) == ([FOUNDED], "labels")


def test_labels_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["My labels"], list(ROW), list(ROW.values())]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_labelled(tmp_path / "a.xlsx") == [FOUNDED]


def test_no_relation_differs_from_one_that_does_not_hold(write):
    rows = [ROW | {"relation": name} for name in ["Other", "none", "NA", "", None]]
    rows += [ROW | {"holds": False, "head_type": "ORG", "document": 4}, ROW | {"label": 0}]
    *unrelated, refuted, also_refuted = read_labelled(write("a.json", rows))
    assert {(sentence.relation, sentence.holds) for sentence in unrelated} == {(None, True)}
    assert refuted == LabelledSentence(TEXT, (19, 23), (0, 10), "founded_by", False, "ORG", None, "4")
    assert not also_refuted.holds


def test_strings_are_whole_words_and_the_nearest_pair(write):
    text = "Tarn grew. Tarnfeld aside, Tarn Rail bought Tarn."
    (sentence,) = read_labelled(write("a.json", ROW | {"text": text, "tail": "Tarn Rail"}))
    assert (sentence.head, sentence.tail) == ((44, 48), (27, 36))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"head": "Fjell"}, "'Fjell' is not in the sentence"),
        ({"head": [19, 99]}, "offsets 19-99"),
        ({"head": [-1, 3]}, "not two whole numbers"),
        ({"head": "Ida"}, "overlap"),
        ({"head": None}, "no head"),
        ({"head_start": 0, "head_end": 3}, "point at 'Ida', not at 'Tarn'"),
        ({"text": "<e1>Ida</e1> left."}, "<e2>"),
        ({"holds": "perhaps"}, "true or false"),
        ({"relation": 1}, "verdict"),
    ],
)
def test_a_bad_label_names_its_row_and_cause(write, change, cause):
    with pytest.raises(InputError, match=rf"a\.json: record 2: .*{cause}"):
        read_labelled(write("a.json", [ROW, ROW | change]))


def test_a_semeval_sentence_needs_its_relation(write):
    with pytest.raises(InputError, match="line 1: no relation"):
        read_labelled(write("a.txt", '1\t"<e1>Ida</e1> left <e2>Tarn</e2>."\n2\t"<e1>A</e1> <e2>b</e2>."\nOther\n'))


@pytest.mark.parametrize(
    "content",
    [
        "head,relation,tail\nTarn,founded by,Zoë\n",
        "head,relation,tail\n\x1b[1;32mTarn\x1b[0m,founded by,Zoë\n",
        "My facts\n\nObject;Predicate;Subject;Source\n Zoë ;founded by;Tarn;a book\n;;\n".encode("cp1252"),
        {"facts": [{"head": "Tarn", "relation": "founded by", "tail": "Zoë"}]},
    ],
)
def test_known_facts(write, content):
    path = write("a.csv", content)
    assert (read_known_facts(path), kind_of_import(path)) == ([KnownFact("Tarn", "founded by", "Zoë")], "facts")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("head,relation,tail\nTarn,owned_by,\n", "line 2: it has no tail"),
        ("firm,relation,tail\nTarn,owned_by,Fjell\n", "no column named 'head'; its columns are 'firm'"),
        ("head,relation,tail\n", "no rows"),
    ],
)
def test_bad_facts_name_the_cause(write, content, cause):
    with pytest.raises(InputError, match=cause):
        read_known_facts(write("a.csv", content))


@pytest.mark.parametrize(
    "rows",
    [
        '007,Tarn,ORG,"TVR| Tarn, Inc.|"',
        '007,Tarn,ORG,"TVR; Tarn, Inc."',
        '007,Tarn,ORG,"TVR, Tarn, Inc."',
        '007,Tarn,ORG,TVR\n007,"Tarn, Inc.",,Tarn',
    ],
)
def test_gazetteer(write, rows):
    entries = read_gazetteer(write("a.csv", f"ID,Name,Type,Aliases\n{rows}\n"))
    assert entries == [GazetteerEntry("007", "Tarn", "ORG", ("TVR", "Tarn, Inc."))]


def test_a_gazetteer_id_has_one_type(write):
    with pytest.raises(InputError, match="line 3: '1' has the type GENE"):
        read_gazetteer(write("a.csv", "id,name,type\n1,Tarn,ORG\n1,TRN,GENE\n"))


def test_dates_of_known_facts_are_settled_by_their_column(write):
    content = "head,relation,tail\nIda,born_on,01/02/1950\n"
    facts = read_known_facts(write("a.csv", content + "Ole,born_on,15/03/1948\nTarn,makes,45322\n"))
    assert [fact.tail for fact in facts] == ["1950-02-01", "1948-03-15", "45322"]
    with pytest.raises(InputError, match=r"line 2.*write dates as"):
        read_known_facts(write("a.csv", content))


def test_a_spreadsheets_count_of_days_is_a_date_where_the_relation_takes_one(write):
    rows = "Ida,born_on,19057\nOle,born_on,7305\nBo,born_on,1952\nTarn,makes,19057"
    facts = read_known_facts(write("a.csv", f"head,relation,tail\n{rows}"), lambda relation: relation == "born_on")
    assert [fact.tail for fact in facts] == ["1952-03-04", "1919-12-31", "1952", "19057"]


def test_the_usual_names_of_built_in_types_are_those_types(write):
    types = ["Company", "ORGANISATIONS", "people", "City", "work of art", "DRUG", "Bank", "n/a"]
    path = write("a.json", [{"name": f"Tarn {number}", "type": kind} for number, kind in enumerate(types)])
    found = [entry.type for entry in read_gazetteer(path, own_types={"ORG", "BANK"})]
    assert found == ["ORG", "ORG", "PERSON", "GPE", "WORK_OF_ART", "DRUG", "Bank", "MISC"]
