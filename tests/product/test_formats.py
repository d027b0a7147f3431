from tests.articles import BODY, RENDERERS, TITLE


def test_one_article_gives_the_same_facts_in_every_format(kb, tmp_path):
    found = {}
    for suffix, render in RENDERERS.items():
        path, content = tmp_path / f"article.{suffix}", render(BODY)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        kb.build(path)
        facts = kb.facts()
        found[suffix] = {(fact.head, fact.relation, fact.tail, fact.confidence) for fact in facts}
        assert {(fact.evidence[0].title, fact.evidence[0].page) for fact in facts} == {
            (TITLE, 1 if suffix == "pdf" else None)
        }
        kb.remove(path)
    assert {fact[1:3] for fact in found["txt"]} >= {("founded_by", "Ida Brandt"), ("founded_on", "1902")}
    assert found == dict.fromkeys(RENDERERS, found["txt"])


def test_a_records_title_date_and_url_reach_the_evidence(kb, tmp_path):
    (tmp_path / "news.csv").write_text(
        "url,date,title,text\nhttps://example.org/a,2024-02-06,A loss,Henrik Aldana died yesterday.\n"
    )
    kb.build(tmp_path / "news.csv")
    [fact] = kb.facts(relation="died_on")
    [evidence] = fact.evidence
    assert fact.tail == "5 February 2024"
    assert (evidence.title, evidence.date, evidence.url) == ("A loss", "2024-02-06", "https://example.org/a")
