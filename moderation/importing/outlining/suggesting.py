"""Guesses what each column is for, from its name and its first cells.

It never suggests showing a column to players: only someone who knows the data can tell that a
column does not give the answer away.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from moderation.importing.mapping.missing import is_na
from moderation.rules.taxonomy import Taxonomy, folded

SAMPLE_ROWS = 5000
_MOST_COMPARED = 30


def _words(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{english})s?(?![a-z])|{chinese}")


_TEXT = _words(
    "text|content|comment|post|message|body|tweet|prompt|completion|response|sentence|test case",
    "文本|内容|內容|评论|評論|正文|帖子|消息|留言|句子",
)
_ID = _words("id|uuid|key|no|number", "编号|編號|序号|序號")
_OTHERS_ID = _words("user|author|parent|ref|thread|templ|template|account", "用户|用戶|作者")
_KEY = _words("gold|golden|final|answer|truth|true|expected|correct", "答案|标准|最终|最終|正确")
_LABEL = _words(
    "label|decision|verdict|rating|action", "标签|標籤|结果|結果|结论|判定|标注|處理|处理"
)
_CLASS = _words("class|category|toxic|severity", "类别|類別|分类|分類")
_TALLY = _words("maj|majority|count|agreement|mean|avg|consensus|sum|total", "多数|一致|数量")
_PERSON = _words(
    "annotator|annotation|rater|reviewer|moderator|mod|worker|coder|labell?er|human|judge|who",
    "标注员|标注者|标注人|標註員|审核员|审核人|審核員|人工",
)
_MODEL = _words(
    "(?:chat)?gpt|claude|llama|gemini|gemma|mistral|qwen|deepseek|bert|model|llm|ai|pred|"
    "prediction|predicted|classifier|^bot",
    "模型|机器|機器|预测",
)
_REASON = _words("reason|reasoning|rationale|explanation|justification|why", "理由|原因|解释|说明")
_CONFIDENCE = _words("confidence|conf|certainty", "置信度|信心")
_GENERIC = re.compile(r"[\d.-]+|true|false|yes|no|y|n|是|否")
_DIFFICULTIES = {"easy", "medium", "hard"}


class Suggestion(NamedTuple):
    role: str = ""  # A field of `Mapping`, or nothing for hidden metadata.
    whose: str = ""  # For reasons and confidences, the column of the ratings that they go with.


class _Column:
    def __init__(self, name: str, cells: list[str]) -> None:
        self.name, self.cells = name, cells
        self.words = re.sub(r"[\W_]+", " ", re.sub("(?<=[a-z])(?=[A-Z])", " ", name)).lower()
        self.filled = [cell for cell in cells if cell and not is_na(cell)]
        self.length = sum(map(len, self.filled)) / max(len(cells), 1)
        self.values = Counter(folded(cell[:60]) for cell in self.filled)
        self.suggestion = Suggestion()

    def says(self, *patterns: re.Pattern[str]) -> bool:
        return any(pattern.search(self.words) for pattern in patterns)

    @property
    def has_labels(self) -> bool:
        """Whether a few short values make up nearly all of it, as a model's answers may."""
        common = self.values.most_common(30)
        covered = sum(count for value, count in common if len(value) < 60)
        return covered > 0.9 * len(self.filled) and not self.says(_REASON, _CONFIDENCE)

    def is_mostly(self, values: set[str]) -> bool:
        read = Taxonomy(tuple(values)).read_loosely
        known = sum(count for value, count in self.values.most_common(100) if read(value))
        return known > 0.6 * len(self.filled)

    def agrees_with(self, other: "_Column") -> bool:
        pairs = [pair for pair in zip(self.cells, other.cells, strict=True) if all(pair)]
        return 2 * sum(folded(mine) == folded(theirs) for mine, theirs in pairs) > len(pairs)


def suggest(names: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Suggestion]:
    columns = [_Column(name, [row[at] for row in rows]) for at, name in enumerate(names)]

    def free() -> list[_Column]:
        return [column for column in columns if column.filled and not column.suggestion.role]

    if text := max(free(), key=_as_text, default=None):
        text.suggestion = Suggestion("text")
        has_rater_ids = _one_rating_a_row(text, free())
        _id(text, sorted(free(), key=lambda c: c.words == "key"), may_repeat=has_rater_ids)
        for column in free():
            if column.words.strip() in {"key", "answer key", "gold key"}:  # It is not the id.
                column.words = "answer"
        raters = _labels([c for c in free() if c.has_labels], has_rater_ids=has_rater_ids)
        _remarks(free(), raters, has_rater_ids=has_rater_ids)
    return [column.suggestion for column in columns]


def _as_text(column: _Column) -> tuple[bool, float]:
    is_other = column.says(_ID, _REASON, _LABEL, _KEY, _CLASS) or "url" in column.words
    variety = len(column.values) / len(column.filled)
    return not is_other, column.length * variety**0.5 * (8 if column.says(_TEXT) else 1)


def _one_rating_a_row(text: _Column, columns: list[_Column]) -> bool:
    """Take the rater and the rating, if each post comes again under another rater's name."""
    if len(set(text.filled)) > 0.9 * len(text.filled):
        return False
    for who in columns:
        pairs = set(zip(text.cells, who.cells, strict=True))
        if not who.says(_PERSON) or len(pairs) < 0.9 * len(text.cells):
            continue
        ratings = [c for c in columns if c is not who and c.has_labels and not c.says(_KEY, _ID)]
        if rating := next((c for c in ratings if c.says(_LABEL, _PERSON)), None):
            who.suggestion, rating.suggestion = Suggestion("rater_id"), Suggestion("rating")
            return True
    return False


def _id(text: _Column, columns: list[_Column], *, may_repeat: bool) -> None:
    def fits(column: _Column) -> bool:
        if not column.says(_ID) or column.says(_OTHERS_ID, _KEY, _PERSON):
            return False
        ids = len(set(column.cells))
        if may_repeat:
            return len(set(zip(column.cells, text.cells, strict=True))) == ids < len(text.cells)
        return ids == len(column.filled) == len(column.cells)

    if found := next(filter(fits, columns), None):
        found.suggestion = Suggestion("id")


def _labels(columns: list[_Column], *, has_rater_ids: bool) -> list[_Column]:
    """Take the answer and the columns of ratings, and return the latter."""
    for column in columns:
        if column.values.keys() <= _DIFFICULTIES and not column.says(_LABEL, _KEY):
            column.suggestion = Suggestion("difficulty")
            break
    columns = [c for c in columns if not c.suggestion.role and not c.says(_TALLY, _ID)]
    impersonal = [c for c in columns if not c.says(_MODEL, _PERSON) and c.words[-1:].isalpha()]
    keys = [c for c in columns if c.says(_KEY) and not c.says(_MODEL)]
    if not has_rater_ids:
        keys += [c for c in impersonal if c.says(_LABEL)]
    named = [c for c in columns if c.says(_PERSON, _LABEL) and not c.says(_MODEL)]
    if not keys and not named and not has_rater_ids:
        keys = [c for c in impersonal if c.says(_CLASS)]
    if not keys and not named and not has_rater_ids:
        named = _alike(columns)
        if len(repeating := [c for c in columns if len(c.values) < len(c.filled)]) == 1:
            keys = [c for c in repeating if c.name.isdecimal() and not named]  # No header.
    if keys:
        keys[0].suggestion = Suggestion("answer")
    if has_rater_ids or not (keys or named):
        return []
    labels = set(keys[0].values) if keys else _shared_values(named)
    raters = []
    for column in columns:
        is_named = column.says(_PERSON, _MODEL, _LABEL) or column in named
        if column in keys[:1] or not column.is_mostly(labels):
            continue
        if is_named or _could_rate(column, (keys or named)[0], labels):
            column.suggestion = Suggestion("models" if column.says(_MODEL) else "raters")
            raters.append(column)
    return raters


def _could_rate(column: _Column, like: _Column, labels: set[str]) -> bool:
    """Any flag can hold 0 and 1, and any count 1 to 5. So only a name marks ratings with two such
    labels, and on a longer scale they must mostly agree."""
    if not all(map(_GENERIC.fullmatch, labels)):
        return True
    return len(labels) > 2 and column.agrees_with(like)


def _alike(columns: list[_Column]) -> list[_Column]:
    """The most columns that hold the same labels, as those named after their raters do."""
    groups = []
    for one in columns[:_MOST_COMPARED]:
        labels = set(one.values)
        alike = [c for c in columns if c.is_mostly(labels) and _could_rate(c, one, labels)]
        if len(alike) > 1 and sum(len(c.filled) for c in alike) >= 2 * len(labels) > 2:
            groups.append(alike)
    return max(groups, key=len, default=[])


def _shared_values(columns: list[_Column]) -> set[str]:
    best = max(
        columns[:_MOST_COMPARED],
        key=lambda one: sum(other.is_mostly(set(one.values)) for other in columns),
    )
    return {value for c in columns if c.is_mostly(set(best.values)) for value in c.values}


def _remarks(columns: list[_Column], raters: list[_Column], *, has_rater_ids: bool) -> None:
    """Take the reasons, the confidences and the key's explanation."""
    taken = set()
    for column in columns:
        if not column.says(_REASON, _CONFIDENCE):
            continue
        role = "reasons" if column.says(_REASON) else "confidences"
        whose = next((rater.name for rater in raters if _stem(rater) == _stem(column)), "")
        if whose or (has_rater_ids and "explanation" not in column.words):
            suggestion = Suggestion(role, whose)
        elif role == "reasons" and (not _stem(column) or column.says(_KEY)):
            suggestion = Suggestion("explanation")
        else:
            continue
        if suggestion not in taken:
            column.suggestion = suggestion
            taken.add(suggestion)


def _stem(column: _Column) -> str:
    """Whose column it is: "gpt4" for both gpt4_label and gpt4_reason."""
    words = column.words
    for pattern in (_REASON, _CONFIDENCE, _LABEL):
        words = pattern.sub("", words)
    return words.replace(" ", "")
