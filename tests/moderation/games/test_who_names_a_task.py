"""A task is one folder, so hardly any other file may know one task from another."""

import ast
import re
from pathlib import Path

import pytest

from moderation.games.registry import TASKS

ROOT = Path(__file__).parents[3]
SOURCE = ["moot", "research", "training", "moderation", "simulation", "precedents", "players"]
AT_HOME = ("moderation/games/", "moderation/rules/")
MOST_FILES = 4

TASK = f"(?:{'|'.join(TASKS)})"
# "Review" and "label" are also plain words: InfoNet has reviews, and every form has labels.
# "Triage" can only mean the task, so it counts wherever it stands.
IN_ANY_TEXT = re.compile(
    rf"""(?i:triage)
    | \b(?:games|rules)[./]{TASK}\b
    | \b(?i:{TASK})(?:Case|Action|Observation|State)
    | \b{TASK}case\b | \b(?:starter-|envs/){TASK}\b | ["']{TASK}/\w+\.html
    | \[value=["']?{TASK}\b | \bfor-{TASK}\b
    | \bTask\.[A-Z] | \b(?:is|in)_{TASK}\b
    | \b(?:task|game\.name)\s*(?:==|!=|===|in|not\ in)\s*["']""",
    re.VERBOSE,
)
ABOUT_TASKS = re.compile(r"task|game", re.IGNORECASE)


def mentions_in(text, suffix):
    """The numbers of the lines that name a task."""
    lines = {text.count("\n", 0, found.start()) + 1 for found in IN_ANY_TEXT.finditer(text)}
    if suffix == ".py":
        lines |= {node.lineno for node in ast.walk(ast.parse(text)) if names_a_task(node)}
    return sorted(lines)


def names_a_task(node):
    match node:
        case ast.ImportFrom(module="moderation.rules" | "moderation.games", names=names):
            return any(each.name in TASKS for each in names)
        case (
            ast.Compare(left=ast.Constant(value="messages"), comparators=[key])
            | ast.Subscript(value=key, slice=ast.Constant(value="messages"))
        ):
            return "key" in ast.unparse(key)
        case (
            ast.Tuple(elts=items)
            | ast.List(elts=items)
            | ast.Set(elts=items)
            | ast.Dict(keys=items)
        ) if len(tasks_among(items)) > 1:
            return True
        case ast.Compare(left=subject, comparators=values):
            return is_a_task_given(node, [subject, *values])
        case ast.keyword(value=value) | ast.Assign(value=value) | ast.AnnAssign(value=value):
            return is_a_task_given(node, [value])
        case ast.Call(func=subject, args=values):
            return is_a_task_given(subject, values)
        case ast.Subscript(value=subject, slice=value):
            return is_a_task_given(subject, [value])
        case ast.Match(subject=subject, cases=cases):
            return is_a_task_given(subject, [n for each in cases for n in ast.walk(each.pattern)])
    return False


def is_a_task_given(subject, values):
    """Whether a task's name is among the values of something that is called a task or a game."""
    items = [item for value in values for item in getattr(value, "elts", [value])]
    return bool(tasks_among(items) and ABOUT_TASKS.search(ast.unparse(subject)))


def tasks_among(nodes):
    return {node.value for node in nodes if isinstance(node, ast.Constant)} & TASKS.keys()


def test_at_most_four_files_outside_the_games_and_the_rules_name_a_task():
    naming = {}
    for folder in [*SOURCE, "templates", "static/js", "static/css"]:
        for path in (ROOT / folder).rglob("*"):
            name = path.relative_to(ROOT).as_posix()
            is_source = (
                path.suffix in {".py", ".html", ".js", ".css"} and "/migrations/" not in name
            )
            if is_source and not name.startswith(AT_HOME):
                naming[name] = mentions_in(path.read_text(), path.suffix)
    found = [f"{name}: lines {lines}" for name, lines in sorted(naming.items()) if lines]
    assert naming["moot/client.py"], "It has a typed client for each task."
    assert len(found) <= MOST_FILES, "\n".join(found)


@pytest.mark.parametrize(
    "code",
    [
        "from moderation.rules import review",
        "from moderation.games.label.moves import move",
        "from moderation.rules.messages import LabelAction",
        "case_set.task == 'review'",
        "'label' != game.name",
        "task in ('label',)",
        "sets.filter(case_set__task='label')",
        "game_of('review')",
        "TASKS['review']",
        "default_task = 'review'",
        "kind: Literal['review', 'label']",
        "fields = {'review': 1, 'label': 2}",
        "match task:\n  case 'label': pass",
        "'messages' in answer_key",
        "key['messages']",
        "slug = 'starter-review'",
        "# Only in triage.",
    ],
)
def test_each_way_to_name_a_task_in_python_is_found(code):
    assert mentions_in(code, ".py") == [1]


@pytest.mark.parametrize(
    "text", ['{% if run.case_set.task == "label" %}', '{% include "review/case.html" %}']
)
def test_each_way_to_name_a_task_in_a_template_is_found(text):
    assert mentions_in(text, ".html") == [1]


@pytest.mark.parametrize(
    ("text", "suffix"),
    [('[value="label"]:checked', ".css"), (".for-review {", ".css"), ('task === "label"', ".js")],
)
def test_each_way_to_name_a_task_in_a_stylesheet_or_a_script_is_found(text, suffix):
    assert mentions_in(text, suffix) == [1]


@pytest.mark.parametrize(
    "code",
    ["rules.review_every", "event.kind == 'review'", "row['label']", "request['messages']"],
)
def test_the_plain_words_are_not_taken_for_tasks(code):
    assert mentions_in(code, ".py") == []
