import io

import docx


def test_docx_takes_tracked_changes_as_accepted(write, load):
    document = docx.Document()
    paragraph = document.add_paragraph("Tarn is run by ")
    for change, name in [("del", "Ida."), ("ins", "Ole.")]:
        paragraph._p.append(wrapper := docx.oxml.OxmlElement(f"w:{change}"))
        wrapper.append(paragraph.add_run(name)._r)
    document.save(saved := io.BytesIO())
    assert load(write("a.docx", saved.getvalue()))[0].text == "Tarn is run by Ole."
