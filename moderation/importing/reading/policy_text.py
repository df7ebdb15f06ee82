"""Splits a policy, written as text or Markdown, into clauses."""

import re
from itertools import pairwise
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.text import slugify

from moderation.curation.faults import quoted
from precedents.drafts import ClauseDraft, PolicyDraft
from precedents.fields import check_text

WHOLE = "policy"
_MOST_CLAUSES, LONGEST_POLICY = 1000, 1_000_000
_LONGEST_HEADING_MARKUP = 2000
_NUMBERING = re.compile(r"^\d+(\.\d+)*[.):]?\s+")


class _Section(NamedTuple):
    level: int
    title: str
    text: str


def parse(text: str, *, name: str) -> PolicyDraft:
    """`name` is used unless the text starts with a title, which is a heading above all others."""
    if len(text) > LONGEST_POLICY:
        raise ValidationError(f"The policy has more characters than the limit, {LONGEST_POLICY:,}.")
    summary, sections = _sections(
        text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    )
    if not sections:
        clauses, summary = [ClauseDraft(WHOLE, "Policy", summary)], ""
    else:
        first, *rest = sections
        if rest and all(section.level > first.level for section in rest):
            name, summary, sections = first.title, f"{summary}\n\n{first.text}".strip(), rest
        clauses = _clauses(sections)
    if len(clauses) > _MOST_CLAUSES:
        raise ValidationError(f"The policy has {len(clauses):,} clauses; the limit is 1,000.")
    draft = PolicyDraft(name=name, summary=summary, clauses=clauses)
    check_lengths(draft)
    return draft


def check_lengths(draft: PolicyDraft) -> None:
    clauses = [(each.title, each.text) for each in [*draft.clauses, *draft.retired_clauses]]
    for title, body in [(draft.name, draft.summary), *clauses]:
        try:
            check_text(body, "post")
        except ValidationError as error:
            raise ValidationError(f"The policy, under {quoted(title)}: {error.message}") from None
        if len(title) > 200:
            raise ValidationError(
                f"The policy's heading {quoted(title)} has more than 200 characters. A line of "
                "hyphens straight under a paragraph makes it a heading."
            )


def _sections(text: str) -> tuple[str, list[_Section]]:
    """The text before the first heading, and each heading with the text under it."""
    from markdown_it import MarkdownIt  # Kept off the start-up path.

    # Markup within lines is slow to parse, and only that of a heading is needed.
    markdown, links = MarkdownIt(), dict[str, Any]()
    tokens, lines = MarkdownIt().disable("inline").parse(text, links), text.split("\n")
    headings: list[tuple[int, str, int, int]] = []
    for token, inline in pairwise(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            words = inline.content
            if len(words) <= _LONGEST_HEADING_MARKUP:
                parts = markdown.parseInline(words, links)[0].children or []
                words = "".join(part.content or " " * ("break" in part.type) for part in parts)
            if words.strip():
                start, end = token.map
                headings.append((int(token.tag[1]), " ".join(words.split()), start, end))
    starts = [start for _, _, start, _ in headings] + [len(lines)]
    sections = [
        _Section(level, title, "\n".join(lines[end:following]).strip())
        for (level, title, _, end), following in zip(headings, starts[1:], strict=True)
    ]
    return "\n".join(lines[: starts[0]]).strip(), sections


def _clauses(sections: list[_Section]) -> list[ClauseDraft]:
    clauses: dict[str, ClauseDraft] = {}
    parents: list[_Section] = []
    for section, following in zip(sections, [*sections[1:], None], strict=True):
        parents = [parent for parent in parents if parent.level < section.level]
        if not section.text and following and following.level > section.level:
            parents.append(section)  # It only groups others, so it goes into their titles.
            continue
        # Without its number, a clause keeps its key when the policy is numbered afresh.
        stem = slugify(_NUMBERING.sub("", section.title))[:44].strip("-") or "clause"
        key, number = stem, 1
        while key in clauses:
            number += 1
            key = f"{stem}-{number}"
        title = ": ".join(each.title for each in [*parents, section])
        clauses[key] = ClauseDraft(key, title, section.text or section.title)
    return list(clauses.values())
