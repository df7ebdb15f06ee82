"""The page's words for what a column can be used as."""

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
