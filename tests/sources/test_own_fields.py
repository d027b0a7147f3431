import pytest

from kbbuilder.records import Document
from kbbuilder.sources import read

TEXT = "Ida Brandt founded the railway in 1902."
BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"k{n}: &a{'a' * n} [{', '.join(['*a' + 'a' * (n - 1)] * 90)}]\n" for n in range(1, 9)
)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", f",id,date,text,Ticker,note\n0,1,2020-01-02,{TEXT},007,n/a\n", {"Ticker": "007"}),
        ("a.csv", f"id,text,ticker\n1,{TEXT},VOL\n1,{TEXT},HAL\n1,{TEXT},VOL\n", {"ticker": ["HAL", "VOL"]}),
        (
            "a.jsonl",
            f'{{"text": "{TEXT}", "metadata": {{"year": 2020, "ok": false}}, "by": [{{"name": "Roe"}}], '
            f'"html": "{"x" * 2000}", "vector": {[0.5] * 384}}}',
            {"by.name": ["Roe"], "ok": False, "year": 2020},
        ),
        (
            "a.md",
            f"---\ntitle: T\ndate: 2020-01-02\nticker: NO\ntags:\n  - a\n  - b\n---\n{TEXT}",
            {"tags": ["a", "b"], "ticker": "NO"},
        ),
        ("a.md", f'+++\nauthor = "Roe"\ndraft = true\n+++\n{TEXT}', {"author": "Roe", "draft": True}),
        ("a.md", f"---\ntitle: Rail: a history\nauthor: Roe\n---\n{TEXT}", {"author": "Roe"}),
        ("a.md", f"---\n{BOMB}---\n{TEXT}", {"a": ["x"] * 9}),
    ],
    ids=["csv", "copies", "json", "yaml", "toml", "not yaml", "aliases"],
)
def test_fields_with_no_other_use_are_metadata(tmp_path, name, content, expected):
    (tmp_path / name).write_text(content)
    [document] = (each for each in read([tmp_path / name]) if isinstance(each, Document))
    assert (document.text, document.metadata) == (TEXT, expected)
