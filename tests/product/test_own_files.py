import pytest

from kbbuilder.errors import OutputError, UsageError
from kbbuilder.records import Document
from kbbuilder.runtime.portable_files import files_at


def test_a_report_in_a_source_folder_is_no_document(kb, tmp_path):
    (docs := tmp_path / "docs").mkdir()
    (docs / "a.txt").write_text("Ingrid Solberg was born in Oslo.")
    kb.build(docs)
    kb.report(docs / "report.html")
    assert kb.build(docs).status.documents == 1


def test_no_output_replaces_a_gazetteer_or_peoples_work(kb, add, configure, tmp_path):
    (gazetteer := kb.folder / "names.csv").write_text("id,name,type\n1,Acme,ORG\n")
    configure('[text]\ngazetteer = "names.csv"')
    add(a="Ingrid Solberg was born in Oslo.")
    kb.rename_entity("Oslo", "Christiania")
    kb.export_work(work := tmp_path / "work.jsonl")
    for file in (gazetteer, work):
        before = file.read_bytes()
        with pytest.raises(OutputError):
            kb.export(file)
        assert file.read_bytes() == before
    with pytest.raises(UsageError, match="HTML"):
        kb.report(kb.folder / "kbbuilder.toml")
    assert [kb.export(tmp_path / "facts.jsonl").facts for _ in range(2)] == [1, 1]


def test_a_mount_point_with_only_a_marker_in_it_keeps_its_documents(kb, tmp_path):
    (disk := tmp_path / "docs" / "disk").mkdir(parents=True)
    for file in (disk.parent / "a.txt", disk / "b.txt", disk / "c.txt"):
        file.write_text(f"Ingrid Solberg wrote {file.stem}.")
    kb.ingest(disk.parent)
    for file in disk.iterdir():
        file.unlink()
    (disk / ".not_mounted").touch()
    report = kb.ingest(disk.parent, sync=True)
    assert (report.removed, [refusal.source for refusal in report.refused]) == (0, [str(disk)])


def test_a_linked_folder_of_models_is_among_the_belongings(tmp_path):
    for folder in ("models", "elsewhere/.git"):
        (tmp_path / folder).mkdir(parents=True)
    for file in ("elsewhere/model.npz", "elsewhere/.git/HEAD"):
        (tmp_path / file).touch()
    (tmp_path / "models" / "supervised").symlink_to(tmp_path / "elsewhere")
    assert list(files_at(tmp_path / "models")) == [tmp_path / "models" / "supervised" / "model.npz"]


@pytest.mark.parametrize("name", ["facts.csv", "facts.jsonl", "facts.txt"])
@pytest.mark.parametrize("is_named", [False, True])
def test_sync_removes_the_documents_that_an_export_gave(kb, cli, tmp_path, name, is_named):
    (docs := tmp_path / "docs").mkdir()
    (docs / "a.txt").write_text("Ingrid Solberg was born in Oslo.")
    kb.build(docs)
    if name == "facts.txt":
        (docs / name).write_text(cli("facts").stdout)
    else:
        kb.export(docs / name)
    kb.ingest_documents(Document.of_record(str(docs / name), row, "Ingrid Solberg was born in Oslo.") for row in "12")
    (docs / "a.txt").write_text("It rained all day.")
    report = kb.build(sorted(docs.iterdir()) if is_named else docs, sync=True)
    assert (report.ingest.removed, len(report.ingest.refused)) == (2, is_named)
    assert (report.status.documents, report.status.facts) == (1, 0)
