"""A policy as one Markdown text, and back. What was not edited comes back exactly."""

import re
from copy import deepcopy

from django.core.exceptions import ValidationError

from moderation.importing.mapping.policies import carry_over, is_unwritten
from moderation.importing.reading import policy_text
from precedents.drafts import PolicyDraft

_INLINE_MARKUP = re.compile(r"[\\`*_\[\]<]|&(?=#?\w+;)|#(?=#*$)")
# Would begin or underline a heading, or open a block that could swallow the next one.
_STRUCTURE = r"\\*(?:#{1,6}(?:[ \t]|$)|```|~~~|<[A-Za-z/!?]|(?:=+|-+)[ \t]*$)"
_TO_ESCAPE = re.compile(rf"^( {{0,3}})(?={_STRUCTURE})", re.MULTILINE)
_ESCAPED = re.compile(rf"^( {{0,3}})\\(?={_STRUCTURE})", re.MULTILINE)


def write(policy: PolicyDraft) -> str:
    """Empty for a set that has no policy yet."""
    if is_unwritten(policy):
        return ""
    parts = [f"# {_heading(policy.name)}", _body(policy.summary)]
    for clause in policy.clauses:
        parts += [f"## {_heading(clause.title)}", _body(clause.text)]
    return "\n\n".join(filter(None, parts))


def read(text: str, before: PolicyDraft) -> PolicyDraft:
    """`before` is the wording that the text was written from."""
    if (text := tidy(text)) == write(before):
        return deepcopy(before)
    if not text:
        raise ValidationError("The policy is empty. Write a clause, or discard the draft.")
    policy = policy_text.parse(text, name=before.name)
    for clause in policy.clauses:
        clause.text = _ESCAPED.sub(r"\1", clause.text)
    policy.summary = _ESCAPED.sub(r"\1", policy.summary)
    carry_over(policy, before)
    _restore_spacing(policy, before)
    return policy


def tidy(text: str) -> str:
    """As it comes back from a browser."""
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def _heading(title: str) -> str:
    return _INLINE_MARKUP.sub(r"\\\g<0>", " ".join(title.split()))


def _body(text: str) -> str:
    return _TO_ESCAPE.sub(r"\1\\", tidy(text))


def _restore_spacing(policy: PolicyDraft, before: PolicyDraft) -> None:
    """Markdown cannot hold it, and to lose it would count as a rewording."""
    if policy.name.split() == before.name.split():
        policy.name = before.name
    if policy.summary == tidy(before.summary):
        policy.summary = before.summary
    earlier = {clause.key: clause for clause in before.clauses}
    for clause in policy.clauses:
        was = earlier.get(clause.key, clause)
        if clause.title.split() == was.title.split():
            clause.title = was.title
        if clause.text == tidy(was.text):
            clause.text = was.text
