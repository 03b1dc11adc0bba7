"""For a task's check: reads the documents in the working folder, and adds up marks. A damaged file reads as empty."""

import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

MOST_BYTES = 20 * 2**20
RELATIONSHIP = re.compile(r"\{.*relationships\}id")
RECALCULATE = "cat >/tmp/a.xlsx && soffice --headless --convert-to xlsx --outdir /tmp/out /tmp/a.xlsx >&2 && cat /tmp/out/a.xlsx"


class Marks:
    """Points, and a note for each that was lost."""

    def __init__(self):
        self.score = 0.0
        self.notes: list[str] = []

    def award(self, points: float, what: str, *tests: object) -> None:
        """Shares the points evenly among the tests, and gives those of the true ones."""
        given = points * sum(map(bool, tests)) / len(tests)
        self.score += given
        if given < points:
            self.notes.append(f"{what}: {given:.3g} of {points:g}")


def report(*parts: Marks) -> None:
    notes = "\n".join(note for part in parts for note in part.notes)
    print(json.dumps({"score": round(sum(part.score for part in parts), 2), "notes": notes}))


def best(mark, candidates: list, missing: object) -> Marks:
    """The marks of the best candidate, so that the work may name its files as it likes."""
    return max(map(mark, candidates or [missing]), key=lambda marks: marks.score)


def numbers(text: str) -> list[float]:
    """Without their signs. $1,234.50 is 1234.5."""
    return [float(found.replace(",", "")) for found in re.findall(r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?", text)]


def has_number(text: str, *wanted: float, within: float = 0.005) -> bool:
    """Whether it has any of them."""
    return any(abs(found - number) <= within for found in numbers(text) for number in wanted)


def mentions(text: str, pattern: str) -> bool:
    return re.search(pattern, text, re.IGNORECASE) is not None


def word_count(text: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in text.split())


def documents(*but: str) -> list[str]:
    """The text of each docx, pdf, Markdown and text file, but for those named, such as the reference files."""
    readers = {".docx": _docx, ".pdf": _pdf, ".md": _plain, ".txt": _plain}
    return _read_all(readers, but)


@dataclass
class Workbook:
    sheets: list[list[list[str]]] = field(default_factory=list)
    """Each sheet's rows, as the values of the cells that are not empty."""
    formulas: list[str | None] = field(default_factory=list)
    """The result of each formula, if one was saved."""

    def lines(self, sheets: slice = slice(None)) -> list[str]:
        return [" | ".join(row) for sheet in self.sheets[sheets] for row in sheet]


def workbooks() -> list[Workbook]:
    """Each xlsx file. LibreOffice works out the formulas of one that a program saved without their results."""
    return _read_all({".xlsx": _calculated}, ())


def _read_all(readers: dict, but: tuple[str, ...]) -> list:
    found = []
    for path in sorted(Path("/work").rglob("*")):
        reader = readers.get(path.suffix.lower())
        if reader and path.is_file() and path.name not in but and path.stat().st_size <= MOST_BYTES:
            try:
                found.append(reader(path.read_bytes()))
            except Exception as error:
                print(f"{path.name} cannot be read: {error}", file=sys.stderr)
    return found


def _plain(data: bytes) -> str:
    return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")


def _convert(program: str, package: str, command: str, data: bytes) -> bytes:
    # The work may be good, so a missing program must end the check and not lower the score.
    if not shutil.which(program):
        sys.exit(f"This work cannot be read without {program}. On Debian or Ubuntu, run: apt-get install {package}")
    run = ["run-work", "--seconds", "60", "sh", "-c", command]
    return subprocess.run(run, input=data, stdout=subprocess.PIPE, check=True).stdout


def _pdf(data: bytes) -> str:
    return _plain(_convert("pdftotext", "poppler-utils", "pdftotext -layout - -", data))


def _unzip(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
        raise ValueError("it is too large")
    return archive


def _all(archive: zipfile.ZipFile, part: str, tag: str) -> list[ElementTree.Element]:
    return ElementTree.fromstring(archive.read(part)).findall(f".//{{*}}{tag}")


def _text(element: ElementTree.Element) -> str:
    parts = ((inner.tag.rpartition("}")[2], inner.text or "") for inner in element.iter())
    return "".join(text if tag == "t" else " " for tag, text in parts if tag in ("t", "tab", "br"))


def _docx(data: bytes) -> str:
    return "\n".join(map(_text, _all(_unzip(data), "word/document.xml", "p")))


def _calculated(data: bytes) -> Workbook:
    workbook = _xlsx(data)
    # openpyxl saves no results, and XlsxWriter saves 0 for each.
    if None not in workbook.formulas and set(workbook.formulas) != {"0"}:
        return workbook
    archive, bare = _unzip(data), io.BytesIO()
    with zipfile.ZipFile(bare, "w") as copy:
        for name in archive.namelist():
            copy.writestr(name, archive.read(name).replace(b"</f><v>0</v>", b"</f>"))
    return _xlsx(_convert("soffice", "libreoffice-calc", RECALCULATE, bare.getvalue()))


def _xlsx(data: bytes) -> Workbook:
    archive, workbook = _unzip(data), Workbook()
    links = _all(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    parts = {link.get("Id"): re.sub(r"^(/?xl/)?", "xl/", link.get("Target")) for link in links}
    shared = [name for name in archive.namelist() if name.lower().endswith("sharedstrings.xml")]
    strings = [_text(item) for name in shared for item in _all(archive, name, "si")]

    def value(cell: ElementTree.Element) -> str:
        saved, kind = cell.findtext("{*}v"), cell.get("t")
        if cell.find("{*}f") is not None:
            workbook.formulas.append(saved if saved or kind == "str" else None)
        return strings[int(saved)] if kind == "s" else saved or _text(cell)

    for sheet in _all(archive, "xl/workbook.xml", "sheet"):
        part = next(parts[link] for name, link in sheet.items() if RELATIONSHIP.fullmatch(name))
        rows = ([value(cell).strip() for cell in row.findall("{*}c")] for row in _all(archive, part, "row"))
        workbook.sheets.append([[cell for cell in row if cell] for row in rows])
    return workbook
