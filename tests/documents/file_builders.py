"""Builders of DOCX, XLSX and PDF files for the readers' tests."""

import io
import zipfile
from xml.sax.saxutils import escape

import openpyxl
from fpdf import FPDF

TRANSITIONAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
_RELATIONSHIP = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def build_docx(body, namespace=TRANSITIONAL, missing_target="", **parts):
    """Return a Word file with the XML `body`. Each of `parts`, such as `styles`, is the XML of that part."""
    namespaces = f'xmlns:w="{namespace}" xmlns:m="urn:math"'

    def format_relationships(targets):
        links = (
            f'<Relationship Type="{_RELATIONSHIP}/{name}" Target="{target}"/>' for name, target in targets
        )
        return f"<Relationships>{''.join(links)}</Relationships>"

    targets = [(name, f"{name}.xml") for name in parts] + [("image", missing_target)] * bool(missing_target)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("_rels/.rels", format_relationships([("officeDocument", "word/document.xml")]))
        archive.writestr("word/_rels/document.xml.rels", format_relationships(targets))
        archive.writestr(
            "word/document.xml", f"<w:document {namespaces}><w:body>{body}</w:body></w:document>"
        )
        for name, xml in parts.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {namespaces}>{xml}</w:{name}>")
    return file.getvalue()


def format_run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{escape(text)}</w:t></w:r>"


def format_paragraph(*runs, properties=""):
    """Return a Word paragraph. Each of `runs` is XML, or else plain text."""
    content = "".join(run if run.startswith("<") else format_run(run) for run in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def format_docx_table(rows):
    cells = ("".join(f"<w:tc>{format_paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def build_xlsx(rows, edit=None):
    """Return a workbook with `rows`, after calling `edit` with its sheet."""
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    if edit:
        edit(workbook.active)
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def build_pdf(*pages, angle=0):
    """Return a PDF. A page lists `(x, y, text)` or `(x, y, text, size)`, in points from the top left."""
    pdf = FPDF(unit="pt", format=(800, 800))
    for page in pages:
        pdf.add_page()
        with pdf.rotation(angle, 400, 400):
            for x, y, text, *size in page:
                pdf.set_font("courier", size=size[0] if size else 10)
                pdf.text(x, y, text)
    return bytes(pdf.output())


def lay_out_lines(*lines, x=72, y=120):
    return [(x, y + 12 * index, line) for index, line in enumerate(lines)]


def lay_out_table(rows, y=120):
    return [(72 + 200 * c, y + 18 * r, cell) for r, row in enumerate(rows) for c, cell in enumerate(row)]
