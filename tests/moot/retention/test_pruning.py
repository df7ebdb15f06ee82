from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.db.models import F
from django.utils import timezone

from moderation import play as cases
from moderation import runs
from moderation.models import CaseSet, Episode, Run, Step
from moot.gateway.callers import identify
from moot.gateway.environments import ENVIRONMENTS
from moot.gateway.protocol import ProtocolError
from moot.retention.pruning import Leftovers, leftovers
from players.models import Invitation
from players.people import tokens
from precedents.search.models import FailedSearch
from simulation.live import play
from simulation.models import Simulation, Update
from tests.releases import contents, world
from tests.releases.world import as_agent
from tests.support import cast
from tests.support.commands import command, own_uploads  # noqa: F401

VERDICT = {"action_type": "remove_content"}


def age(days):
    times = {Run: "started_at", Episode: "started_at", Simulation: "started_at", Step: "taken_at"}
    times |= {Update: "stored_at", Invitation: "expires_at", Session: "expire_date"}
    times |= {FailedSearch: "searched_at"}
    for model, field in times.items():
        model.objects.update(**{field: F(field) - timedelta(days=days)})


def counts(*flags):
    lines = command("prune", *flags)[0].splitlines()
    return [int(line.rpartition(" ")[2]) for line in lines if ":" in line]


def episode(token, action=None, environment="review", **reset):
    pk = as_agent(token, "reset", reset, environment)["episode_id"]
    if action:
        as_agent(token, "step", {"episode_id": pk, "action": action}, environment)
    return pk


def test_only_old_leftovers_go(db, settings):
    settings.MOOT_ANONYMOUS_AGENTS = "yes"
    token = world.build()["token"]
    owner, case = tokens.find(token).user, CaseSet.objects.get(slug="drill").cases.first()
    runs.close_run(run=cast.begin(owner, case).run)  # A person's abandoned episode.
    episode(token, cast.SAFE, "triage", set="inbox")  # A queue with one decision.
    episode(token, environment="infonet", seed=1)
    play.start(player=owner.player, owner=owner, preset="classic", seed=1)
    resumed = episode(token, set="drill")
    kept = contents.row_counts()

    episode(None, VERDICT, set="drill")
    episode(None, set="drill")
    episode(token, set="drill")
    episode(token, set="drill", run=f"{world.PERSON} tries")  # Its run also has a decision.
    episode(None, environment="infonet")
    episode(token, environment="infonet")
    age(29)
    assert counts("--dry-run")[:6] == [0] * 6
    age(11)
    search = {"action_type": "retrieve_precedents", "query": "vermin"}
    as_agent(token, "step", {"episode_id": resumed, "action": search})
    before, sessions = contents.rows(), Session.objects.count()

    assert counts("--dry-run") == [2, 2, 3, 1, 1, 1, 2, sessions, 0]
    assert contents.rows() == before
    assert counts() == [2, 2, 3, 1, 1, 1, 2, sessions, 0]
    changes = {t: n - kept[t] for t, n in contents.row_counts().items() if n != kept[t]}
    assert changes == {
        "players_activity": 8,  # One for each kind of thing that was deleted.
        "players_player": 1,
        "moderation_step": 1,
        "precedents_failedsearch": -1,
        "players_invitation": -2,
        "django_session": -sessions,
    }


def test_an_episode_that_is_decided_during_the_pruning_stays(ana, case):
    token = tokens.issue(user=ana, name="bot", scope="play")
    ids = sorted(episode(token, set="drill") for _ in range(3))
    age(2)
    rows = leftovers(before=timezone.now() - timedelta(days=1))[1].rows

    class Overtaken(Leftovers):
        def _delete_if_unchanged(self, found):
            if str(found[0]) == ids[1]:
                as_agent(token, "step", {"episode_id": ids[1], "action": VERDICT})
            return super()._delete_if_unchanged(found)

    assert Overtaken("", rows, at_once=1).delete(lambda count: None) == 2
    assert str(Episode.objects.get().pk) == ids[1]


@pytest.mark.parametrize(
    ("name", "reset", "action"),
    [
        ("review", {"set": "drill"}, VERDICT),
        ("review", {"set": "drill", "run": "nightly"}, VERDICT),
        ("infonet", {}, {"flags": []}),
    ],
)
def test_a_session_that_idled_across_it_can_reset(ana, case, monkeypatch, name, reset, action):
    token = tokens.issue(user=ana, name="bot", scope="play")
    session = ENVIRONMENTS[name].open(identify({"authorization": f"Bearer {token}"}))

    def reply(pending):
        cases.commit([pending.move] if pending.move else [])
        return pending.reply()

    reply(session.reset(reset))
    later = timezone.now() + timedelta(days=2)
    monkeypatch.setattr(timezone, "now", lambda: later)
    command("prune", "--days", 1)
    assert (Run.objects.count(), Simulation.objects.count()) == (0, 0)

    with pytest.raises(ProtocolError, match="no such episode"):
        reply(session.step(action))
    reply(session.reset(reset))
    assert reply(session.step(action))["reward"] is not None
    assert Run.objects.count() + Simulation.objects.count() == 1


@pytest.mark.parametrize("days", [0, 10**9])
def test_days_have_limits(days):
    with pytest.raises(CommandError, match="--days must be from 1 to 36,500"):
        command("prune", "--days", days)
