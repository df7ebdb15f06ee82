"""A form's export, with a row for each person and a column for each post."""

import re
from collections import Counter
from collections.abc import Iterator

from django.core.exceptions import ValidationError

from moot.lib.tables.objects import Record
from moot.lib.tables.shapes import cells
from moot.lib.tables.table import Reading, Table, fold, quoted_names

# The columns that Google Forms and Microsoft Forms add, and the usual questions about a person.
_TIME = re.compile(r"timestamp|(start|completion|lastmodified|gradeposted)time|时间戳记|時間戳記")
_NAME = re.compile(r"(what(is|['’]s))?(your)?(full)?name\??(\d|\(\d\))?|(你|您)?的?姓名")
_EMAIL = re.compile(r"(your)?e-?mail(address)?|username|电子邮件地址")
_OTHER = re.compile(
    r"id|(total)?(score|points)|quizfeedback|language|(points|feedback)-.+|.+\[(score|feedback)\]"
)
_TEXT = re.compile(r"(?<![a-z])(text|post|message|comment|tweet|content)(?![a-z])", re.IGNORECASE)
_SEPARATOR = re.compile("[,;]")  # Between the boxes that were ticked.
_POST, _RATING, _RESPONDENT = "form.post", "form.rating", "form.respondent"
_MOST_ANSWERS = 1000


def unfold(table: Table, how: Reading) -> Table | None:
    is_certain = bool(how.shape) or _POST in how.wanted
    names_only_people = bool(how.rater_id) and list(how.wanted) == [how.rater_id]
    has_time = any(_TIME.fullmatch(fold(name)) for name in table.columns)
    if not (is_certain or names_only_people or (has_time and not how.wanted)):
        return None
    form = _Form(table, how)
    if not is_certain and not form.asks_about_posts():
        return None
    if not form.posts or not table.count:
        raise ValidationError(
            "No column of the form holds ratings of a post. It needs at least one response, and "
            "perhaps a list of the answers that people could give (--labels)."
        )
    unfolded = cells.tabulated(form.records(), table)
    unfolded.settled = {"text": _POST, "rater_id": form.people, "rating": _RATING}
    unfolded.notes += form.notes()
    return unfolded


def _is_sentence(name: str) -> bool:
    return name.count(" ") > 1 or len(name.encode()) > 20


class _Form:
    def __init__(self, table: Table, how: Reading) -> None:
        self._table = table

        def named(pattern: re.Pattern[str]) -> list[str]:
            return [name for name in table.columns if pattern.fullmatch(fold(name))]

        self._times = named(_TIME)
        # In order of preference, since Microsoft Forms has both even where they are not filled in.
        self._identities = named(_NAME) + named(_EMAIL)
        if how.rater_id not in {"", _RESPONDENT}:
            self._identities.insert(0, table.columns[table.find(how.rater_id)])
        self.people = next(iter(self._identities), _RESPONDENT)
        wanted = set(map(fold, how.wanted))
        known = {*self._times, *self._identities, *named(_OTHER)}
        self._skipped = [n for n in table.columns if n in known and fold(n) not in wanted]
        questions = [n for n in table.columns if n not in known and fold(n) not in wanted]
        self.posts: list[str] = []
        self._doubtful: list[str] = []
        self._sort(questions, set(map(fold, how.labels)))
        self._others = [name for name in questions if name not in self.posts + self._unanswered]
        gone = {*self._skipped, *self._unanswered, *self.posts, self.people}
        self._kept = [n for n in table.columns if n not in gone]

    def _sort(self, questions: list[str], labels: set[str]) -> None:
        """A post's answers are labels. Those about a person, or in their own words, are not."""
        answers = {name: Counter[str]() for name in questions}
        for _, row in self._responses():
            for name, seen in answers.items():
                if row[name] and len(seen) < _MOST_ANSWERS:
                    seen[fold(row[name][:200])] += 1
        parts = {
            name: {part for answer in seen for part in [answer, *_SEPARATOR.split(answer)] if part}
            for name, seen in answers.items()
        }
        uses = Counter(part for each in parts.values() for part in each)
        shared = labels or {part for part, count in uses.items() if count > 1}
        has_sentences = any(map(_is_sentence, questions))
        self._unanswered = [name for name, seen in answers.items() if not seen]
        for name, seen in answers.items():
            if not seen:
                continue
            fitting = sum(n for a, n in seen.items() if shared & {a, *_SEPARATOR.split(a)})
            repeats = 2 * len(seen) <= seen.total() or self._table.count == 1
            if 2 * fitting >= seen.total() or (fitting and (labels or repeats)):
                self.posts.append(name)
            elif repeats and not labels and (_is_sentence(name) or not has_sentences):
                self.posts.append(name)
                self._doubtful.append(name)

    def asks_about_posts(self) -> bool:
        """A log of posts has times too, but it has short names, or a column for the text."""
        for name in filter(_TEXT.search, self._others + self._doubtful):
            texts = {row[name] for _, row in self._responses()}
            if len(texts) > 1 and all(texts):
                return False
        sentences = list(filter(_is_sentence, self.posts))
        return len(sentences) > 1 and 2 * len(sentences) >= len(self.posts)

    def records(self) -> Iterator[Record]:
        strangers = Counter[str]()
        for number, row in self._responses():
            if not (who := self._person(row)):
                # A time, unlike a row's number, is the same in a later export.
                who = (
                    f"Response {row[self._times[0]] if self._times else f'in row {number}'}".strip()
                )
                strangers[who] += 1
                who += f" ({strangers[who]})" if strangers[who] > 1 else ""
            about = {self.people: who} | {name: row[name] for name in self._kept}
            for post in self.posts:
                yield number, {_POST: post, _RATING: row[post]} | about

    def notes(self) -> Iterator[str]:
        # Short names come first, since they are the likeliest not to be posts.
        yield (
            "The file was read as a form's export: each row is a person, and these columns are "
            f"posts: {quoted_names(sorted(self.posts, key=_is_sentence), 5)}."
        )
        if skipped := [name for name in self._skipped if name != self.people]:
            yield f"Left out, since they are the form's own columns: {quoted_names(skipped)}."
        if self._unanswered:
            yield f"Left out, since nobody answered them: {quoted_names(self._unanswered)}."
        if self._others:
            yield (
                "Not read as posts, since their answers are not labels: "
                f"{quoted_names(self._others)}. If one is a post, list the labels (--labels)."
            )
        if self._doubtful:
            yield (
                "Read as posts, though no other question has their answers: "
                f"{quoted_names(self._doubtful)}. If one is not a post, list the labels (--labels)."
            )
        if not all(self._person(row) for _, row in self._responses()):
            yield (
                "A response with no name is a rater of its own, named by its time or its row. If "
                "a column names the people, say which (--rater-id)."
            )

    def _responses(self) -> Iterator[tuple[int, dict[str, str]]]:
        for number, row in self._table.rows():
            yield number, dict(zip(self._table.columns, row, strict=True))

    def _person(self, row: dict[str, str]) -> str:
        names = (row[name] for name in self._identities)
        return next((name for name in names if fold(name) not in {"", "anonymous"}), "")
