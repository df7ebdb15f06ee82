import json
from collections import Counter

import pytest
from django.core.management import CommandError

from moderation.models import Decision
from moot.retention.erasing import erase
from players.models import Player
from tests.support.commands import command
from tests.training.audits.weeks import week
from training.audits.sampling.services import draw
from training.audits.sampling.weights import weights


def row(case, who="ana", decided="2026-03-03 12:00", action="fine", **more):
    about = {"moderator": who, "vendor": "North", "decided": decided, "action": action}
    return {"id": str(case), "text": f"Invented post {case}"} | about | more


def audit(*flags):
    out, err = command("audit", "--set", "queue", "--json", *" ".join(flags).split())
    return json.loads(out) | {"err": err}


def test_a_seed_draws_the_same_cases_on_either_database_and_reaches_everyone(load):
    rows = week(1, each=3).rows
    load(rows)
    first = audit("--name a --size 40 --by action --by player --seed 7")
    assert first["audit"] == "a"
    assert len({each["moderator"] for each in rows if each["id"] in first["cases"]}) == 40
    assert sorted(first["cases"])[:3] == ["w1-0005", "w1-0006", "w1-0008"]
    assert audit("--name b --size 40 --by action --by player --seed 7")["cases"] == first["cases"]
    assert audit("--name c --size 40 --by action --by player --seed 8")["cases"] != first["cases"]
    small = audit("--name d --size 30 --by player")
    assert list(small["chances"].values()) == [pytest.approx(0.25)] * 30
    assert "too small to reach each of its 40 strata" in small["err"]


def test_days_are_the_sites_and_a_sample_is_cut_to_its_period(load, settings):
    times = ["01 14:59", "01 15:00", "08 14:59", "08 15:00"]
    case_set = load([row(at, decided=f"2026-03-{time}Z") for at, time in enumerate(times)])
    settings.TIME_ZONE = "Asia/Tokyo"
    period = "--size 300 --since 2026-03-02 --until 2026-03-08"
    assert (audit(period, "--dry-run")["size"], case_set.audits.count()) == (2, 0)
    drawn = audit(period)
    assert (drawn["audit"], drawn["chances"]) == ("2026-W10", {"1": 1, "2": 1})
    assert "cut from 300 to 2" in drawn["err"]


def test_strata_can_be_any_column_and_a_linked_person_is_one(load):
    odd = 'größe "%s".x'
    rows = [row(n, "abc"[n % 3], **{"1": "xy"[n < 2], odd: "pq"[n < 3]}) for n in range(30)]
    case_set = load([*rows, row(0, "b", **{"1": "y", odd: "z"})])  # So `odd` is the rating's.
    case_set.cases.filter(key="29").update(retired=True)
    by_case = draw(case_set=case_set, name="case", size=4, by=["1"])
    assert sorted(by_case.draws.values_list("chance", flat=True)) == [2 / 27, 2 / 27, 1, 1]
    assert draw(case_set=case_set, name="rating", size=4, by=[odd]).forecast["strata"] == 3
    Player.objects.filter(name="b").update(same_as=Player.objects.get(name="c"))
    linked = draw(case_set=case_set, name="linked", size=10, by=["player", "group"])
    assert list(Counter(linked.draws.values_list("stratum", flat=True)).values()) == [5, 5]


def test_mistakes_are_refused_with_their_cause(load):
    case_set = load([row(1, queue="chat")])
    for flags, cause in {
        "--size 0": "--size: .* greater than or equal to 1",
        "--size 5 --by quue": "--by: .* “quue”. Choose from: player, action, group, .*queue",
        "--size 5 --since 03/04/2026": "--since: Give a date such as",
        "--size 5 --until 9999-12-31": "--until: Give a year",
        "--size 5 --since 2026-03-09 --until 2026-03-02": "ends before it starts",
        "--size 5 --since 2026-03-09": "run from 2026-03-03 to 2026-03-03",
        "--size 5 --seed -1": "--seed: ",
        "--size 5 --auditor zed": "--auditor: There is no active user “zed”",
    }.items():
        with pytest.raises(CommandError, match=cause):
            audit(flags)
    assert not case_set.audits.exists()


def test_nothing_that_happens_after_a_draw_changes_its_weights(load):
    rows = [row(n, "ana" if n < 16 else "ben", action=["fine", "spam"][n % 2]) for n in range(20)]
    case_set = load(rows)
    first = draw(case_set=case_set, name="first", size=4, by=["player"], seed=1)
    drawn = list(first.draws.values_list("case", flat=True))
    before = weights(case_set, drawn)
    assert sorted(before.of.values()) == pytest.approx([2, 2, 8, 8])

    draw(case_set=case_set, name="repeated", size=4, by=["player"], seed=1)
    newest = Decision.objects.latest("pk").pk
    load([each | {"action": "spam"} for each in rows] + [row(20)], "--update")
    assert Decision.objects.filter(pk__gt=newest).count() == 11
    Player.objects.filter(name="ben").update(same_as=Player.objects.get(name="ana"))
    erase(Player.objects.get(name="ana"))
    for after in (weights(case_set, drawn), weights(case_set, drawn, first)):
        assert (after.of, len(after.framed)) == (before.of, 20)

    half = weights(case_set, [min(drawn)])
    assert (list(half.of), len(half.unreached)) == ([min(drawn)], 4)
