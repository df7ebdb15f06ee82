"""Small files that describe far more than they hold."""

import io
import zipfile

from openpyxl import Workbook

_XMLNS = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'


def shared_string_workbook(rows, columns, length):
    """Every cell under the header refers to one string."""
    Workbook().save(plain := io.BytesIO())
    names = "".join(f'<c t="inlineStr"><is><t>c{at}</t></is></c>' for at in range(columns))
    row = "<row>" + '<c t="s"><v>0</v></c>' * columns + "</row>"
    sheet = f"<sheetData><row>{names}</row>{row * rows}</sheetData>"
    own = {
        "xl/worksheets/sheet1.xml": f"<worksheet {_XMLNS}>{sheet}</worksheet>",
        "xl/sharedStrings.xml": f"<sst {_XMLNS}><si><t>{'x' * length}</t></si></sst>",
    }
    file = io.BytesIO()
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as book:
        for name, content in ({n: source.read(n) for n in source.namelist()} | own).items():
            book.writestr(name, content)
    return file.getvalue()


def long_prefix_json(length, keys):
    """Each nested key becomes a column whose name repeats the long one."""
    inner = ",".join(f'"{at}a":1' for at in range(keys))
    return f'[{{"text":"a","{"k" * length}":{{{inner}}}}}]'.encode()
