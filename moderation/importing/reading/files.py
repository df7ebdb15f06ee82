"""Tells a set file from a table, and reads either."""

import re
from pathlib import Path

from moderation.importing.reading.set_files import SetFile, read_set_file
from moderation.importing.reading.splitting import as_utf8
from moot.lib.tables import Reading, Table, read_table

_MARK = re.compile(rb'"moot_set_format"\s*:')
_MARK_WITHIN = 4096


def read_file(path: Path, how: Reading) -> Table | SetFile:
    return read_set_file(path) if is_set_file(path) else read_table(path, how)


def is_set_file(path: Path) -> bool:
    """By its format's number, which is at the start unless a tool has sorted the keys."""
    try:
        with path.open("rb") as file:
            start = as_utf8(file.read(_MARK_WITHIN))
            if not start.lstrip().startswith(b"{"):
                return False
            if _MARK.search(start):
                return True
            if not re.match(rb'[^"]*"cases"\s*:', start):
                return False
            before = start
            while chunk := file.read(1 << 20):
                if _MARK.search(before[-64:] + chunk):
                    return True
                before = chunk
    except OSError:  # The reader of tables says why.
        pass
    return False
