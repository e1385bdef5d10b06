"""Word documents (ECMA-376, transitional or strict). A sentence's location is the number of its paragraph.

The text is read as Word shows it with tracked changes accepted.
"""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from entails.documents import reasons
from entails.documents.blocks import Block, BlockType, create_error_block, create_skipped_block
from entails.documents.builder import build_documents
from entails.documents.formats import ReadOptions, ReadResults
from entails.documents.inline import Run, format_fraction, format_superscript, join_runs
from entails.documents.streams import CountingStream, import_optional, open_archive
from entails.documents.tables import MAX_SPAN, Cell, read_table
from entails_api.errors import InvalidInput

type Element = Any
"""An lxml element. The library is optional, and `_parse_part` has removed the namespaces."""
type Properties = dict[str, str]

_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_SYMBOLS = {
    "F0FE": "☒",
    "F0A8": "☐",
    "F06F": "☐",
    "F0FC": "✓",
    "F0FB": "✗",
    "F02D": "−",
    "F0A3": "≤",
    "F0B3": "≥",
}
"""Characters of the Wingdings and Symbol fonts."""
_OFF = ("0", "false", "off")
_CODE_STYLE = re.compile(
    r"(?:source |html |computer )?code(?: block| sample| listing)?|html preformatted|macro.*"
)
_CONTENTS_STYLE = re.compile(r"toc(?: .*)?|table of figures")
_HEADING_STYLE = re.compile(r"heading (\d)|title")
_LIST_STYLE = re.compile(r"list (?:bullet|number) ?(\d?)")
_NOTE_REFERENCES = {"footnoteReference": "footnotes", "endnoteReference": "endnotes"}
_BODY_TEXT_LEVEL = "9"


def read_documents(content: CountingStream, options: ReadOptions) -> ReadResults:
    with open_archive(content) as archive:
        yield from build_documents(_DocumentReader(archive).read_blocks(), options.source, "paragraph")


def _parse_part(archive: zipfile.ZipFile, name: str) -> Element:
    etree = import_optional("lxml.etree")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(archive.read(name), parser)
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
    # A fallback repeats the content of its choice for older programs.
    etree.strip_elements(root, "Fallback", "del", "moveFrom", "rPrChange", "pPrChange", "rt", with_tail=False)
    return root


def _list_related_parts(archive: zipfile.ZipFile, part: str) -> list[tuple[str, str]]:
    """Return the type and name of each existing part that `part` refers to."""
    directory, name = posixpath.split(part)
    names = set(archive.namelist())
    if (relationships := posixpath.join(directory, "_rels", f"{name}.rels")) not in names:
        return []
    targets = (
        (link.get("Type", ""), posixpath.normpath(posixpath.join("/", directory, link.get("Target", "")))[1:])
        for link in _parse_part(archive, relationships)
    )
    return [(link_type.rpartition("/")[2], target) for link_type, target in targets if target in names]


def _get_attribute(element: Element, name: str, default: str = "") -> str:
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), default)


def _read_properties(element: Element, *paths: str) -> Properties:
    """Return the `val` of each element at `paths`, by tag. An on/off element without a value is on."""
    return {
        child.tag: _get_attribute(child, "val", "on") for path in paths for child in element.iterfind(path)
    }


def _is_on(properties: Properties, name: str) -> bool:
    return properties.get(name, "off") not in _OFF


class _DocumentReader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        main = dict(_list_related_parts(archive, "")).get("officeDocument")
        self._body = _parse_part(archive, main).find("body") if main else None
        if not main or self._body is None:
            raise InvalidInput("it is not a Word document")
        self._styles: dict[str, Properties] = {}
        self._notes: dict[tuple[str, str], Element] = {}
        self._margins: list[Element] = []
        self._number = 0
        for part_type, name in _list_related_parts(archive, main):
            if part_type == "styles":
                self._styles = {
                    _get_attribute(style, "styleId"): _read_properties(
                        style, "*", "pPr/*", "pPr/numPr/*", "rPr/*"
                    )
                    for style in _parse_part(archive, name).iter("style")
                }
                self._styles.pop("", None)
            elif part_type in _NOTE_REFERENCES.values():
                self._notes |= {(part_type, _get_attribute(n, "id")): n for n in _parse_part(archive, name)}
            elif part_type in ("header", "footer"):
                self._margins.append(_parse_part(archive, name))

    def read_blocks(self) -> Iterator[Block]:
        yield from self._read_container(self._body)
        for margin in self._margins:
            if text := " ".join("".join(t.text or "" for t in p.iter("t")) for p in margin.iter("p")).strip():
                yield create_skipped_block(text, 1, reasons.PAGE_MARGIN)

    def _resolve_style(self, style_id: str) -> Properties:
        """Return the properties of a style, with those that it inherits."""
        properties: Properties = {}
        visited = set()
        while style_id in self._styles and style_id not in visited:
            visited.add(style_id)
            properties = self._styles[style_id] | properties
            style_id = self._styles[style_id].get("basedOn", "")
        return properties

    def _read_container(self, container: Element, *, is_note: bool = False) -> Iterator[Block]:
        for child in container:
            if child.tag == "p":
                self._number += not is_note
                yield from self._read_paragraph(child, is_note)
            elif child.tag == "tbl":
                yield from read_table(self._read_rows(child))
            elif child.tag == "altChunk":
                yield create_error_block(
                    self._number + 1, "an embedded document; save the file again in Word"
                )
            else:
                yield from self._read_container(child, is_note=is_note)

    def _read_rows(self, table: Element) -> Iterator[list[Cell]]:
        above: list[Cell] = []
        for row in table.xpath("tr | sdt/sdtContent/tr | customXml/tr"):
            row_properties = _read_properties(row, "trPr/*")
            cells = [Cell() for _ in range(min(int(row_properties.get("gridBefore", 0)), MAX_SPAN))]
            for element in row.xpath("tc | sdt/sdtContent/tc | customXml/tc"):
                properties = _read_properties(element, "tcPr/*")
                cell = Cell(list(self._read_container(element)), _is_on(row_properties, "tblHeader"))
                if (
                    properties.get("vMerge", "restart") != "restart"
                    and not cell.blocks
                    and len(cells) < len(above)
                ):
                    cell = above[len(cells)]
                cells += [cell] * min(int(properties.get("gridSpan", 1)), MAX_SPAN)
            yield (above := cells)

    def _read_paragraph(self, paragraph: Element, is_note: bool) -> Iterator[Block]:
        direct = _read_properties(paragraph, "pPr/*", "pPr/numPr/*")
        style = self._resolve_style(direct.get("pStyle", ""))
        attachments: list[Element] = []
        runs = list(self._read_runs(paragraph, style, attachments))
        yield from join_runs(runs, _create_template(style | direct))
        for attachment in attachments:
            if attachment.tag == "txbxContent":
                yield from self._read_container(attachment, is_note=is_note)
                continue
            for block in self._read_container(attachment, is_note=True):
                yield block._replace(type=BlockType.FOOTNOTE) if block.type is BlockType.PARAGRAPH else block

    def _read_runs(self, parent: Element, style: Properties, attachments: list[Element]) -> Iterator[Run]:
        """Yield the runs under `parent`. Append its footnotes and text boxes to `attachments`."""
        template = Run("", self._number)
        if parent.tag == "r":
            direct = _read_properties(parent, "rPr/*")
            template = _create_run(
                style | self._resolve_style(direct.get("rStyle", "")) | direct, self._number
            )
        for child in parent:
            if child.tag == "t":
                yield template._replace(text=(child.text or "").replace("\n", " "))
            elif child.tag in _CHARACTERS and parent.tag == "r":
                yield template._replace(text=_CHARACTERS[child.tag])
            elif child.tag == "sym":
                yield template._replace(text=_SYMBOLS.get(_get_attribute(child, "char").upper(), "\ufffd"))
            elif child.tag in ("br", "cr"):
                is_page_break = _get_attribute(child, "type") in ("page", "column")
                yield Run(" ", self._number) if is_page_break else Run("", self._number, is_break=True)
            elif child.tag == "oMath":
                yield Run(_format_equation(child), self._number)
            elif child.tag in _NOTE_REFERENCES:
                note = self._notes.pop((_NOTE_REFERENCES[child.tag], _get_attribute(child, "id")), None)
                attachments += [] if note is None or template.reason else [note]
            elif child.tag == "txbxContent":
                attachments.append(child)
            elif child.tag not in ("rPr", "pPr"):
                yield from self._read_runs(child, style, attachments)


def _create_run(properties: Properties, number: int) -> Run:
    reason = ""
    if _is_on(properties, "strike") or _is_on(properties, "dstrike"):
        reason = reasons.STRUCK_OUT
    elif _is_on(properties, "vanish"):
        reason = reasons.HIDDEN
    alignment = properties.get("vertAlign")
    return Run(
        "",
        number,
        _is_on(properties, "b"),
        False,
        alignment == "superscript",
        alignment == "subscript",
        reason,
    )


def _create_template(properties: Properties) -> Block:
    """Return an empty block of the type that a paragraph with `properties` has."""
    name = properties.get("name", "").lower()
    if _CODE_STYLE.fullmatch(name):
        return create_skipped_block("", 0, reasons.CODE)
    if _CONTENTS_STYLE.fullmatch(name):
        return create_skipped_block("", 0, reasons.NAVIGATION)
    if heading := _HEADING_STYLE.fullmatch(name):
        return Block(BlockType.HEADING, "", 0, int(heading[1] or 0))
    if (level := properties.get("outlineLvl", _BODY_TEXT_LEVEL)) != _BODY_TEXT_LEVEL:
        return Block(BlockType.HEADING, "", 0, int(level) + 1)
    if list_style := _LIST_STYLE.match(name):
        return Block(BlockType.ITEM, "", 0, int(properties.get("ilvl") or int(list_style[1] or 1) - 1), name)
    if properties.get("numId", "0") != "0":
        return Block(BlockType.ITEM, "", 0, int(properties.get("ilvl", 0)), f"list {properties['numId']}")
    return Block(BlockType.PARAGRAPH, "", 0)


def _format_equation(element: Element) -> str:
    """Return Office Math as linear text, in which a fraction or a power never joins adjacent digits."""
    if element.tag == "t":
        return str(element.text or "")
    parts = [(child.tag, _format_equation(child)) for child in element]
    texts = [text for _, text in parts if text]
    named = dict(parts)
    match element.tag:
        case "f":
            return format_fraction(named.get("num", ""), named.get("den", ""))
        case "sSup":
            return named.get("e", "") + format_superscript("x", named.get("sup", ""), may_be_footnote=False)
        case "sSub":
            return "_".join(texts)
        case "rad":
            return f"√({', '.join(texts)})"
        case "d":
            return f"({', '.join(texts)})"
        case "nary" | "m" | "mr" | "eqArr" | "sSubSup" | "func":
            return " ".join([*_read_properties(element, "naryPr/chr").values(), *texts])
    return "".join(texts)
