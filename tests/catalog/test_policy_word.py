import io
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from fd_advisor.catalog.policy_files.errors import UnreadablePolicy
from fd_advisor.catalog.policy_files.reader import read_policy
from fd_advisor.platform.table_files.limits import FileTooLarge

W = nsdecls("w")
OUTLINE, RESTARTED = 90, 91
LEVELS = [("decimal", "%1"), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"), ("lowerRoman", "(%4)")]


@pytest.fixture
def document():
    """With an outline list, and a second list that starts it again at 5."""
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (kind, text) in enumerate(LEVELS)
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="5"/></w:lvlOverride>'
    numbering = document.part.numbering_part.element
    numbering.insert(
        0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="90">{levels}</w:abstractNum>')
    )
    for list_id, override in ((OUTLINE, ""), (RESTARTED, restart)):
        numbering.append(
            parse_xml(
                f'<w:num {W} w:numId="{list_id}"><w:abstractNumId w:val="90"/>{override}</w:num>'
            )
        )
    return document


def number(paragraph_or_style, depth, list_id=OUTLINE):
    settings = paragraph_or_style._element.get_or_add_pPr().get_or_add_numPr()
    settings.get_or_add_ilvl().val = depth
    settings.get_or_add_numId().val = list_id
    return paragraph_or_style


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def clauses(document):
    return [(c.number, c.title, c.text) for c in read_policy(saved(document), "upload").clauses]


def test_automatic_numbers_with_run_in_titles_and_sub_items(document):
    number(document.add_paragraph("Closing"), 0)
    clause = number(document.add_paragraph(), 1)
    clause.add_run("Penalty. ").bold = True
    clause.add_run("It is waived:")
    for text, depth in (("on death, for:", 2), ("heirs;", 3), ("nominees;", 3), ("by order.", 2)):
        number(document.add_paragraph(text), depth)
    number(document.add_paragraph("Notice is needed:"), 1)
    number(document.add_paragraph("in writing."), 2)
    number(document.add_paragraph("Tax"), 0, RESTARTED)
    number(document.add_paragraph("It is deducted."), 1, RESTARTED)
    assert clauses(document) == [
        (
            "1.1",
            "Penalty",
            "It is waived: (a) on death, for: (i) heirs; (ii) nominees; (b) by order.",
        ),
        ("1.2", "Closing", "Notice is needed: (a) in writing."),
        ("5.1", "Tax", "It is deducted."),
    ]


def test_numbers_that_come_from_heading_styles(document):
    number(document.styles["Heading 1"], 0)
    number(document.styles["Heading 2"], 1)
    document.styles.add_style("toc 1", 1)
    document.sections[0].footer.paragraphs[0].text = "For internal use"
    document.add_heading("Deposit policy", 0)
    document.add_paragraph("1\tInterest\t2", "toc 1")
    document.add_heading("Interest", 1)
    document.add_heading("Rate", 2)
    document.add_paragraph("It is fixed.")
    document.add_paragraph("for life", "List Bullet")
    document.add_heading("No interest is paid in the first week.", 2)
    assert read_policy(saved(document), "upload").title == "Deposit policy"
    assert clauses(document) == [
        ("1.1", "Rate", "It is fixed. • for life"),
        ("1.2", "Interest", "No interest is paid in the first week."),
    ]


def test_a_table_in_a_clause_repeats_merged_cells(document):
    document.add_paragraph("1.1 The penalty is:")
    table = document.add_table(2, 3)
    for row, cells in zip(table.rows, (("1", "Small", "0.50"), ("2", "Large", "")), strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text
    table.cell(0, 2).merge(table.cell(1, 2))
    document.add_paragraph("1.2 It is final.")
    assert clauses(document)[0][2] == "The penalty is: 1 | Small | 0.50; 2 | Large | 0.50;"


def test_clauses_set_out_as_rows(document):
    table = document.add_table(3, 3)
    rows = (
        ("No.", "Subject", "Rule"),
        ("", "Loans", "A loan may be had at any time."),
        ("", "Tax", "It is due."),
    )
    for row, cells in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text
        if not cells[0]:
            number(row.cells[0].paragraphs[0], 0)
    assert clauses(document) == [
        ("1", "Loans", "A loan may be had at any time."),
        ("2", "Tax", "It is due."),
    ]


def test_tracked_changes_links_and_hidden_text(document):
    paragraph = document.add_paragraph("1.1 The penalty is ")
    for xml in (
        f"<w:del {W}><w:r><w:delText>2</w:delText></w:r></w:del>",
        f"<w:ins {W}><w:r><w:t>1</w:t></w:r></w:ins>",
        f'<w:r {W}><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>3</w:t></w:r>',
        f"<w:r {W}><w:rPr><w:vanish/></w:rPr><w:t>draft</w:t></w:r>",
        f'<w:hyperlink {W}><w:r><w:t xml:space="preserve"> point.</w:t></w:r></w:hyperlink>',
    ):
        paragraph._element.append(parse_xml(xml))
    assert clauses(document) == [("1.1", "", "The penalty is 1[3] point.")]


def test_footnote_marks_raised_by_a_style_stay_apart(document):
    document.styles.add_style("Mark", WD_STYLE_TYPE.CHARACTER).font.superscript = True
    document.add_paragraph("1.1 The penalty is 0.5").add_run("1,2", "Mark")
    assert clauses(document)[0][2] == "The penalty is 0.5[1,2]"


def archive(**parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for folder, content in parts.items():
            packed.writestr(f"{folder}/document.xml", content)
    return file.getvalue()


def test_refusals(document):
    with pytest.raises(UnreadablePolicy, match="damaged"):
        read_policy(saved(document)[:5000], "upload")
    with pytest.raises(UnreadablePolicy, match="damaged"):
        read_policy(archive(word="<broken"), "upload")
    with pytest.raises(UnreadablePolicy, match="not a Word document"):
        read_policy(archive(xl="<sheet/>"), "upload")
    with pytest.raises(FileTooLarge, match="unpacks"):
        read_policy(archive(word=bytes(30_000_000)), "upload")
