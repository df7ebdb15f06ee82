"""Makes the importer's messages name the page's fields, in place of the command's flags."""

import re

from moderation.importing.mapping import flag_of
from moderation.importing.pages.forms import MappingForm
from moderation.importing.pages.roles import ROLE_NAMES
from moot.lib.tables.table import SHAPES

# The fields whose labels are too long to quote, or that are one field for each value.
_SHORT_LABELS = {
    "ordinal": "Mildest first",
    "multi_label": "Several labels",
    "allowed": "Which labels need no action?",
    "map": "Verdicts",
    "update": "Replace what differs",
    "precedents": "The rows are precedents",
}
_LABELS = {name: field.label for name, field in MappingForm.base_fields.items()}
_NAMES = {flag_of(name): label for name, label in (_LABELS | ROLE_NAMES | _SHORT_LABELS).items()}
_NAMES |= {f"--shape {shape}": f"{_LABELS['shape']}: {title}" for shape, title in SHAPES.items()}
_NAMES["--map COLUMN=LABEL"] = "Flagged as"
_WITH_VALUES = "|".join(flag for flag in _NAMES if " " in flag)
_QUOTE_OR_FLAG = re.compile(
    rf"“[^”]*”|(?<![\w-])({_WITH_VALUES}|--[a-z][a-z-]*)(?: [A-Z]+=[A-Z]+)?"
)


def reworded(message: str) -> str:
    return _QUOTE_OR_FLAG.sub(lambda m: f"“{_NAMES[m[1]]}”" if m[1] in _NAMES else m[0], message)
