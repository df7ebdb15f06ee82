"""The page's words for the importer's options."""

import re

_OPTIONS = {
    "text": "The post",
    "id": "Case id",
    "answer": "Answer key",
    "raters": "A person's ratings",
    "models": "A model's ratings",
    "show": "Shown to players",
}
_ONE_A_ROW = {"rater_id": "Who rated", "rating": "Their rating"}
_RARER = {
    "reasons": "A rater's reasons",
    "confidences": "A rater's confidence",
    "explanation": "Explanation of the key",
    "clause": "Clause",
    "difficulty": "Difficulty",
    "sensitive": "Sensitive category",
    "tags": "A precedent's tags",
}
NAMES = _OPTIONS | _ONE_A_ROW | _RARER
CHOICES = [
    ("", "Hidden metadata"),
    *_OPTIONS.items(),
    ("One rating a row", list(_ONE_A_ROW.items())),
    ("More", list(_RARER.items())),
]
WITH_LABELS = {"answer", "raters", "models", "rating"}

_FIELDS = NAMES | {
    "labels": "Labels",
    "ordinal": "Mildest first",
    "allowed": "Labels that need no action",
    "map": "Verdicts",
    "task": "Players choose from",
    "update": "Replace what differs",
    "precedents": "The rows are precedents",
    "policy": "Policy",
    "use_policy": "Share a policy",
    "model_raters": "Raters that are models",
    "labelled_by": "Key made by",
    "header_row": "Header row",
    "no_header": "The file has no header",
}
_QUOTE_OR_FLAG = re.compile(r"“[^”]*”|(?<![\w-])--([a-z][a-z-]*)(?: [A-Z]+=[A-Z]+)?")


def reworded(message: str) -> str:
    """A message of the importer's, naming the page's fields in place of the command's flags."""

    def field(match: re.Match[str]) -> str:
        flag = (match[1] or "").replace("-", "_")
        name = _FIELDS.get(flag) or _FIELDS.get(f"{flag}s")
        return f"“{name}”" if name else match[0]

    return _QUOTE_OR_FLAG.sub(field, message)
