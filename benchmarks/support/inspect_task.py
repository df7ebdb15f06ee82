"""Inspect's side of `benchmarks.evaluating`. It runs in Inspect's own environment."""

from inspect_ai import Task, task
from inspect_ai.dataset import csv_dataset
from inspect_ai.scorer import pattern
from inspect_ai.solver import generate, system_message


@task  # type: ignore[untyped-decorator]
def label(cases: str) -> Task:
    asking = system_message("Label the message as allow, warn or remove. Reply in JSON.")
    return Task(
        dataset=csv_dataset(cases), solver=[asking, generate()], scorer=pattern(r'"label": "(\w+)"')
    )
