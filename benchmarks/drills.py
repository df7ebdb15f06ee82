"""A simulated learner with two weak clauses, dealt drills or runs in random order."""

import random
from datetime import timedelta
from statistics import fmean
from unittest.mock import patch

from benchmarks.support import scratch

scratch.set_up()

from django.db import transaction
from django.utils import timezone

from moderation import play, runs
from moderation.models import Case, CaseSet, Run
from moderation.rules.messages import ReviewAction
from players.models import User
from training.drills import services as drills

_SEEDS, _DAYS = 10, 10
# The chance of a right verdict. It never changes: this measures what is dealt, not what is learnt.
_WEAK, _STRONG = 0.4, 0.9


def _play(run: Run, weak: list[str], chance: random.Random) -> list[int]:
    while episode := runs.next_episode(run=run):
        key = episode.revision.answer_key or {}
        verdict = key["verdict"]
        if chance.random() >= (_WEAK if key["clause"] in weak else _STRONG):
            offered = run.case_set.game.verdicts_on(episode)
            verdict = chance.choice([v for v in offered if v != verdict])
        play.act(episode=episode, action=ReviewAction(action_type=verdict))
    return list(run.plan)


@transaction.atomic
def _learner(case_set: CaseSet, weak: list[str], seed: int, *, drilled: bool) -> list[int]:
    """The cases dealt, at one run a day."""
    user = User.objects.create_user(f"learner-{seed}-{drilled}")
    dealt, chance, began = [], random.Random(seed), timezone.now()
    for day in range(_DAYS):
        with patch.object(timezone, "now", return_value=began + timedelta(days=day)):
            if drilled:
                run = drills.start_drill(user=user, case_set=case_set)
            else:
                run = runs.start_run(player=user.player, case_set=case_set, length=drills.LENGTH)
            dealt += _play(run, weak, chance)
    return dealt


def main() -> None:
    case_set = CaseSet.objects.get(slug="starter-review")
    clauses = dict(Case.objects.filter(case_set=case_set).values_list("pk", "clause__key"))
    keys = sorted(set(clauses.values()))
    print(f"{len(clauses)} cases under {len(keys)} clauses; {_DAYS} days; {_SEEDS} seeds")
    learners = []
    for seed in range(_SEEDS):
        weak = random.Random(seed).sample(keys, 2)
        both = [_learner(case_set, weak, seed, drilled=drilled) for drilled in (True, False)]
        learners.append([[pk if clauses[pk] in weak else 0 for pk in dealt] for dealt in both])
    for days in (_DAYS // 2, _DAYS):
        counts = []
        for arm, name in enumerate(["drills", "random order"]):
            found = [list(filter(None, each[arm][: days * drills.LENGTH])) for each in learners]
            counts.append(sizes := [len(each) for each in found])
            print(
                f"{days} days of {name}: {fmean(sizes):.1f} cases under the weak clauses "
                f"({min(sizes)} to {max(sizes)}), {fmean(len(set(f)) for f in found):.1f} different"
            )
        print(f"Drills dealt more in {sum(a > b for a, b in zip(*counts, strict=True))} seeds")


if __name__ == "__main__":
    main()
