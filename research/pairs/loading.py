"""Lines up two runs' answers, without making a model instance for a row."""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Q, TextField
from django.db.models.functions import Cast
from pydantic_core import from_json

from moderation.games.keys import Expected
from moderation.models import CaseSet, Decision, Episode, Run
from moderation.regrading import CURRENT
from moderation.splits import Split, split_of
from moot.lib.pages import id_in
from moot.lib.plurals import counted
from research.models import Evaluation
from research.pairs.results import Outcome

_UNKEYED = Expected("", "")
# By whether the first and the second run were right.
_GRADED: dict[tuple[bool, bool], Outcome] = {
    (True, False): "broken",
    (False, True): "fixed",
    (False, False): "still_wrong",
    (True, True): "still_right",
}


class Given(NamedTuple):
    """A run's answer on one post, with the key that graded it then."""

    decision: int
    action: str
    error: str
    expected: str
    clause: str


class Shared(NamedTuple):
    """A post that both runs decided."""

    case: int
    position: int
    name: str
    key: Expected
    outcome: Outcome
    first: Given
    second: Given


@dataclass(frozen=True)
class Side:
    run: Run
    evaluation: Evaluation | None
    decided: int
    failed: int

    @property
    def split(self) -> str:
        return self.evaluation.split if self.evaluation else ""

    @property
    def is_finished(self) -> bool:
        """A run without a plan, such as an outside agent's, has no end to reach."""
        if self.evaluation:
            return self.evaluation.status == Evaluation.Status.FINISHED
        return bool(self.run.closed_at) or not self.run.plan


@dataclass(frozen=True)
class Pair:
    case_set: CaseSet
    first: Side
    second: Side
    key: str
    split: str
    posts: list[Shared]  # In the order of the cases.

    @property
    def totals_only(self) -> bool:
        return Split.TEST in {self.split, self.first.split, self.second.split}


def find_run(name: str, case_set: CaseSet | None) -> Run:
    """By its id, or as the newest finished run of the agent with this name on the set."""
    runs = Run.objects.select_related("player", "case_set__policy")
    by_id = runs.filter(pk=id_in(name)).first() if name.isdecimal() else None
    if by_id and case_set in {None, by_id.case_set}:
        return by_id
    # A name can be all digits, as a build's number or a short commit hash is.
    named = Q(player__name=name) | Q(player__identity__name=name)
    finished = runs.filter(named, closed_at__isnull=False, excluded=False, withheld=False)
    if case_set and (run := finished.filter(case_set=case_set).order_by("pk").last()):
        return run
    if by_id and case_set:
        raise ValidationError(f"Run {name} is on {by_id.case_set.slug}, not {case_set.slug}.")
    if name.isdecimal():
        raise ValidationError(f"There is no run {name}.")
    if not case_set:
        raise ValidationError(f"{name!r} is not a run's id. To go by an agent's name, give a set.")
    raise ValidationError(f"No agent named {name!r} has finished a run on {case_set.slug}.")


def load(
    first: Run | Evaluation, second: Run | Evaluation, *, split: str = "", key: str = CURRENT
) -> Pair:
    a, b = runs = [each.run if isinstance(each, Evaluation) else each for each in (first, second)]
    _check(a, b)
    # The decisions come first, so that the cases of a run that is still going are all read.
    before, after = _answers(a), _answers(b)
    case_set = a.case_set
    played = case_set.cases.filter(pk__in=Episode.objects.filter(run__in=runs).values("case"))
    rows = played.values_list("pk", "key", Cast("revision__answer_key", TextField()))
    keys_in = lru_cache(4096)(lambda text: case_set.game.expected_in(text and from_json(text)))
    cases = {
        pk: (name, keys_in(text)) for pk, name, text in rows if not split or split_of(name) == split
    }
    is_right = lru_cache(4096)(partial(case_set.game.is_right, case_set))
    posts = []
    for case, at in sorted(post for post in before if post in after and post[0] in cases):
        (name, keys), was, now = cases[case], before[case, at], after[case, at]
        if key == CURRENT:
            old_key = new_key = keys[at] if at < len(keys) else _UNKEYED
        else:
            old_key, new_key = Expected(*was[-2:]), Expected(*now[-2:])
        if old_key.verdict and new_key.verdict:
            marks = is_right(was.action, old_key.verdict), is_right(now.action, new_key.verdict)
            outcome = _GRADED[marks]
        else:
            new_key = _UNKEYED
            outcome = "unkeyed_same" if was.action == now.action else "unkeyed_changed"
        name = f"{name}#{at + 1}" if at or len(keys) > 1 else name
        posts.append(Shared(case, at, name, new_key, outcome, was, now))

    def side(run: Run, answers: dict[tuple[int, int], Given]) -> Side:
        failed = run.episodes.filter(status=Episode.Status.FAILED).values_list("case", flat=True)
        return Side(
            run,
            Evaluation.objects.filter(pk=run.pk).first(),
            decided=sum(case in cases for case, _ in answers),
            failed=sum(case in cases for case in failed),
        )

    return Pair(case_set, side(a, before), side(b, after), key, split, posts)


def load_named(first: str, second: str, case_set: CaseSet | None, **options: str) -> Pair:
    """For the command and REST, where a result with no shared case would pass for a tie."""
    pair = load(find_run(first, case_set), find_run(second, case_set), **options)
    if not pair.posts:
        a, b = pair.first, pair.second
        failed = f", and {counted(calls, 'call')} failed" if (calls := a.failed + b.failed) else ""
        raise ValidationError(
            f"Runs {a.run.pk} and {b.run.pk} have no case in common: the first decided "
            f"{a.decided:,} and the second {b.decided:,}{failed}."
        )
    return pair


def _check(first: Run, second: Run) -> None:
    if first.pk == second.pk:
        raise ValidationError(f"Both are run {first.pk}. Choose two different runs.")
    if first.case_set_id != second.case_set_id:
        raise ValidationError(
            f"Run {first.pk} is on {first.case_set.slug} and run {second.pk} is on "
            f"{second.case_set.slug}. Choose two runs of one set."
        )
    for run in (first, second):
        if not run.shows_feedback:
            raise ValidationError(f"Run {run.pk} is hidden until its exam or round is over.")


def _answers(run: Run) -> dict[tuple[int, int], Given]:
    """By case and position. Of several answers to one post, the first is kept."""
    rows = Decision.objects.filter(episode__run=run).values_list(
        "pk", "action", "error", "expected", "expected_clause", "case", "position"
    )
    return {row[5:]: Given(*row[:5]) for row in sorted(rows, reverse=True)}
