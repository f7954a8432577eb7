"""CSV that spreadsheets open with Chinese intact and no formula run."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterable

# Text that a spreadsheet would run as a formula, or turn into a number, date or boolean.
_NOT_TEXT = re.compile(r"\s*[=+\-@\t\r\n]|[\d\s.,:/e%+-]+$|(true|false)$", re.IGNORECASE)
# Where a semicolon or a tab separates cells, a formula could begin after one.
_FORMULA_INSIDE = re.compile(r'([;\t\r\n])(?=[\s"]*[=+\-@])')


def encode_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Return a whole file, or the start of one that `encode_rows` continues."""
    # Without the byte order mark Excel reads the file in the system's old code page.
    return codecs.BOM_UTF8 + encode_rows(rows)


def encode_rows(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_keep_as_text, row) for row in rows)
    return text.getvalue().encode()


def _keep_as_text(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = _FORMULA_INSIDE.sub(r"\1'", value)
    return f"'{text}" if _NOT_TEXT.match(unicodedata.normalize("NFKC", text)) else text
