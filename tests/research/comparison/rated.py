"""Label sets and their ratings, written as strings: `.` is none, `x` is an invalid answer, and
`#` a blocked post."""

from django.db.models import OuterRef, Subquery

from moderation.models import Case, CaseRevision, Decision, Episode, Run
from players.models import Player
from tests.support.cast import make_set


def make_labelled(policy, keys, columns=None, *, labels="abc", **fields):
    case_set = make_set(policy, "labels", task="label", labels=list(labels), **fields)
    cases = Case.objects.bulk_create(
        Case(
            case_set=case_set,
            key=f"L{at:04}",
            verdict=key.strip("."),
            metadata={name: values[at] for name, values in (columns or {}).items()},
        )
        for at, key in enumerate(keys)
    )
    CaseRevision.objects.bulk_create(
        CaseRevision(
            case=case,
            number=1,
            difficulty="medium",
            posts=[{"text": f"Post {case.key}.", "sensitive": "", "metadata": {}}],
            **({"answer_key": {"verdict": case.verdict, "clause": ""}} if case.verdict else {}),
        )
        for case in cases
    )
    first = CaseRevision.objects.filter(case=OuterRef("pk")).values("pk")
    case_set.cases.update(revision=Subquery(first))
    return case_set


def rate(case_set, name, answers, kind="human", *, source="account", **fields):
    """A new player's first attempts. `!` is a failed call."""
    player = Player.objects.create(name=name, kind=kind, source=source)
    run = Run.objects.create(player=player, case_set=case_set)
    cases = case_set.cases.order_by("pk")[: len(answers)]
    given = [(case, x) for case, x in zip(cases, answers, strict=True) if x != "."]
    episodes = Episode.objects.bulk_create(
        Episode(
            run=run,
            case=case,
            revision_id=case.revision_id,
            policy_version=case_set.policy.current,
            rubric={},
            status="failed" if answer == "!" else "finished",
        )
        for case, answer in given
    )
    Decision.objects.bulk_create(
        Decision(
            episode=episode,
            player=player,
            case=case,
            attempt=1,
            action="" if answer in "x#" else answer,
            error={"x": "invalid", "#": "blocked"}.get(answer, ""),
            details={"raw": "No idea"} if answer == "x" else {},
            expected=case.verdict,
            **{k: v[at % len(v)] if isinstance(v, list) else v for k, v in fields.items()},
        )
        for at, (episode, (case, answer)) in enumerate(zip(episodes, given, strict=True))
        if answer != "!"
    )
    return player


def make_study(policy, **fields):
    """Three people and a model that is weak where the key is c, with every kind of outcome."""
    topics = {"topic": ["sport", "news", "news", "<i>art</i>"] * 12}
    case_set = make_labelled(policy, "abc" * 16, topics, ordinal=True, **fields)
    rate(case_set, "ana", "bbc" + "abc" * 15, reason="It is <b>plain</b>.", seconds=[2, 4, 9])
    rate(case_set, "ben", "bbc" + "abc" * 14 + "aac")
    rate(case_set, "cleo", "abc" * 14 + "cbc")
    answers = "aba" * 12 + "bbc" + "xbc" + "abc" + "ab!"
    rate(case_set, "robo", answers, "agent", confidence=[0.9, 0.9, 0.6], reason="I guess so.")
    return case_set
