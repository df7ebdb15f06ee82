from datetime import date

import pytest
from django.core.management import CommandError
from django.utils import timezone

from moderation.models import Decision, Run
from moot.lib.intervals import count_interval
from players.models import Player
from research.evaluations.forms import EvaluationForm, settings_of
from research.models import Evaluation
from tests.support import cast
from tests.support.commands import command
from tests.support.model_server import says
from tests.training.audits.auditing import review
from tests.training.audits.scorecards.conftest import decided, table
from training.audits.sampling.services import draw
from training.audits.scorecards.scope import Scope
from training.audits.scorecards.tally import Tally

approx = pytest.approx


def test_the_sample_is_weighted_back_to_the_queue(queue, uneven):
    queue.settle(uneven)
    card = queue.card()
    overall = card["overall"]
    assert (overall["decisions"], overall["audited"], overall["accuracy"]) == (100, 20, approx(0.8))
    assert overall["under_enforcement"]["share"] == approx(0.2)
    assert overall["over_enforcement"]["share"] == 0
    assert table(card, "decisions", "audited", "accuracy", "interval", "standing") == [
        ("max", 80, 10, 1, approx(list(count_interval(10, 10))), "unclear"),
        ("mia", 20, 10, 0, approx(list(count_interval(0, 10))), "below target"),
    ]
    assert card["rows"][1]["clauses"] == [{"id": "spam", "name": "spam", "errors": 10}]
    assert table(queue.card("--by", "clause"), "accuracy") == [("spam", approx(0.8))]
    text = command("scorecard", "--set", "queue", "--by", "group", "--period", "week")[0]
    assert "South (0.0%) is below the target. Start with the cases under “spam”" in text
    assert "South 2026-W10 20 10 0 0.0% 0.0 to 30.8" in " ".join(text.split())
    with pytest.raises(CommandError, match="Use one of: Week"):
        queue.card("--audit", "Nope")


def test_what_no_audit_reached_is_not_measured(queue, uneven):
    queue.settle(uneven, "mia")
    assert queue.card()["overall"]["decisions"] == 100
    queue.load(decided("mia", 5, at="2026-03-09 10:00", first=20) + decided("late", 3))
    card = queue.card("--period", "week")
    assert table(card, "period", "decisions", "unmeasured", "accuracy") == [
        ("late", "2026-W10", 3, 3, None),
        ("max", "2026-W10", 80, 80, None),
        ("mia", "2026-W10", 20, 0, 0),
        ("mia", "2026-W11", 5, 5, None),
    ]
    assert (card["overall"]["unmeasured"], card["overall"]["unreached"]) == (88, 80)
    assert card["overall"]["interval"] == approx([0, 0.8 + 0.2 * count_interval(0, 10)[1]])


def test_disagreements_count_while_they_wait_and_auditors_never_do(queue, ana, cleo):
    queue.load(decided("max", 8) + decided("max", 2, "fine", first=8))
    review.work(queue.draw(auditors=[ana]), ana)
    card = queue.card()
    assert table(card, "audited", "waiting", "accuracy") == [("max", 10, 2, approx(0.8))]
    assert card["overall"]["interval"] == approx([count_interval(8, 10)[0], 1])
    review.rule("max-8", cleo, "fine")
    review.rule("max-9", cleo)
    interval = approx(list(count_interval(9, 10)))
    assert table(queue.card(), "waiting", "accuracy", "interval") == [
        ("max", 0, approx(0.9), interval)
    ]


def test_keys_on_only_the_errors_do_not_bias_a_half_done_audit(queue, ana):
    queue.load(decided("max", 16) + decided("max", 4, "fine", first=16))
    audit = queue.draw(auditors=[ana])
    queue.import_keys(f"max-{n}" for n in range(16, 20))
    review.work(audit, ana, **{f"max-{n}": None for n in range(1, 20, 2)})
    assert table(queue.card(), "audited", "accuracy") == [("max", 12, approx(0.8))]


def test_a_person_is_one_row_and_counts_under_each_vendor(queue, ana):
    queue.load(decided("max", 3) + decided("max.b", 2, "fine", "South"))
    queue.settle(queue.draw())
    assert table(queue.card()) == [("max",), ("max.b",)]
    for rater in ("max", "max.b"):
        review.link(rater, ana)
    assert table(queue.card(), "groups", "accuracy", "standing") == [
        ("ana", ["North", "South"], approx(0.6), "too few")
    ]
    assert table(queue.card("--by", "group"), "decisions") == [("North", 3), ("South", 2)]


def test_periods_follow_the_time_zone_and_an_audit_keeps_to_its_own(queue):
    times = ["2026-12-31 23:30Z", "2027-01-03 23:30Z"]
    queue.load(decided("max", 1, at=times[0]) + decided("max", 2, "fine", at=times[1], first=1))
    queue.settle(queue.draw(since=date(2027, 1, 1)))

    def periods(period, *flags):
        return [
            row[1:] for row in table(queue.card("--period", period, *flags), "period", "audited")
        ]

    assert periods("week") == [("2026-W53", 2)]
    assert periods("month") == [("2026-12", 0), ("2027-01", 2)]
    with timezone.override("Europe/Berlin"):
        assert periods("week") == [("2026-W53", 0), ("2027-W01", 2)]
        assert periods("day", "--audit", "Week") == [("2027-01-04", 2)]


def test_a_model_plays_just_the_audit_and_gets_the_same_weights(queue, uneven, model, monkeypatch):
    queue.settle(uneven)
    monkeypatch.setenv("API_BASE_URL", model.url)
    model.usual = says('{"label": "spam"}')
    command("evaluate", "--set", "queue", "--audit", "Week", "--model", "small")
    run = (evaluation := Evaluation.objects.get()).run
    assert set(run.plan) == set(uneven.draws.values_list("case", flat=True))
    assert (again := EvaluationForm(settings_of(evaluation))).is_valid()
    assert again.cases == run.plan

    answers = Decision.objects.filter(player=run.player)
    on_max, on_mia = (answers.filter(case__key__startswith=name) for name in ("max", "mia"))
    on_max.filter(pk=on_max.earliest("pk").pk).update(action="", error="invalid")
    on_max.filter(pk=on_max.latest("pk").pk).update(action="", error="blocked")
    run.episodes.filter(decisions=(lost := on_mia.earliest("pk"))).update(status="failed")
    lost.delete()
    (found,) = queue.card()["models"]
    counts = [found[name] for name in ("cases", "answered", "invalid", "blocked", "failed")]
    assert counts == [20, 19, 1, 1, 1]
    assert (found["accuracy"], found["people_accuracy"]) == approx((82 / 98, 80 / 98))

    Evaluation.objects.update(split="test")
    assert queue.card()["models"] == []
    Evaluation.objects.update(split="")
    Run.objects.filter(pk=run.pk).update(excluded=True)
    assert queue.card()["models"] == []


def test_an_imported_model_is_not_one_of_the_people(queue):
    queue.load(
        decided("max", 2) + [row | {"moderator": "bot"} for row in decided("max", 1, "fine")]
    )
    Player.objects.filter(name="bot").update(kind=Player.Kind.AGENT)
    queue.settle(queue.draw())
    card = queue.card()
    assert table(card, "accuracy") == [("max", 1)]
    assert [(m["name"], m["answered"], m["accuracy"]) for m in card["models"]] == [("bot", 1, 0)]


def test_each_of_several_labels_is_its_own_row(queue):
    rows = decided("max", 3, "spam;abuse") + decided("max", 1, "spam", first=3)
    queue.load(rows, "--multi-label")
    audit = queue.draw()
    keys = [{"id": row["id"], "text": row["text"], "key": "spam;abuse"} for row in rows]
    queue.load_table(keys, "--answer", "key", "--update")
    card = queue.card("--by", "clause", "--audit", audit.name)
    assert table(card, "accuracy") == [("abuse", approx(0.75)), ("spam", 1)]
    assert card["overall"]["under_enforcement"]["count"] == 1


def test_an_error_in_a_review_set_is_under_its_keys_clause(case, ana):
    cast.act(cast.begin(ana, case), "allow_content")
    Player.objects.filter(user=ana).update(source=Player.Source.IMPORT, user=None)
    draw(case_set=case.case_set, name="Week", size=1)
    overall = Tally(Scope(case.case_set)).overall
    assert [(each.id, each.name) for each in overall.clauses] == [("hate", case.clause.title)]
    assert (overall.accuracy, overall.under_enforcement.share) == (0, 1)


def test_drawing_next_weeks_audit_changes_no_interval(queue, uneven):
    queue.settle(uneven)
    before = queue.card()["overall"]
    queue.load(decided("max", 100, at="2026-03-09 10:00", first=80))
    queue.draw("Next", size=20, since=date(2026, 3, 9))
    after = queue.card()["overall"]
    assert (after["accuracy"], after["interval"]) == (before["accuracy"], before["interval"])
    assert (after["unmeasured"], after["unreached"]) == (100, 0)
