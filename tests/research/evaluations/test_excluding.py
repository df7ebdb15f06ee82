import json

import pytest
from django.core.exceptions import PermissionDenied
from django.core.management import call_command

from moderation.models import Decision, Episode, Run
from players.models import Player, User
from precedents.models import PolicyVersion
from research.comparison.snapshots import compare, stamp_of
from research.evaluations import excluding
from research.evaluations.jobs import EvaluationJob
from research.exports.selection import Selection
from research.models import Call, Evaluation
from tests.moot.api.conftest import api  # noqa: F401
from tests.research.comparison.rated import make_labelled, rate
from tests.research.evaluations.played import play


@pytest.fixture
def labels(policy, settings):
    settings.MOOT_MODEL_TRIES = 1
    return make_labelled(policy, "abab")


def test_the_next_run_counts_in_place_of_an_excluded_one(labels, model, rhea):
    broken, _, _ = play(model, "xxx!"), play(model, "abaa"), play(model, "bbbb")
    stamps = [stamp_of(labels)]
    assert compare(labels).players[0].invalid == 3

    excluding.set_excluded(evaluation=broken, excluded=True, by=rhea)
    stamps.append(stamp_of(labels))
    result = compare(labels)
    (agent,), left_out = result.players, result.left_out
    assert (agent.correct, agent.graded, agent.invalid, agent.prompt_tokens) == (3, 4, 0, 400)
    assert (left_out.excluded, left_out.repeat_attempts) == (3, 4)
    assert (left_out.failed_calls, left_out.tokens) == (1, 321)
    assert result.decisions + left_out.total == Selection(set="labels").decisions().count()
    assert "3 decisions in runs that were excluded" in " ".join(result.notes)

    excluding.set_excluded(evaluation=broken, excluded=False, by=rhea)
    assert stamps[1] != stamps[0] == stamp_of(labels)
    assert compare(labels).players[0].invalid == 3


def test_a_run_on_the_test_split_is_no_entrant(labels, model):
    rate(labels, "ana", "abab")
    play(model, "baba", split="test")
    result = compare(labels)
    assert [each.name for each in result.players] == ["ana"]
    assert (result.left_out.test_split, result.splits.total) == (4, 0)


def test_the_newest_of_many_agents_is_shown(labels):
    for number in range(13):
        rate(labels, f"old {number}", "abab", "agent")
    rate(labels, "new", "a", "agent")
    result = compare(labels)
    shown = [each.name for each in result.players if each.detailed]
    assert (len(shown), shown[0], shown[-1]) == (12, "old 0", "new")
    assert "Not shown: 2 agents" in " ".join(result.notes)


def test_deleting_moves_later_attempts_up_and_leaves_nothing_unused(labels, model, rhea):
    draft = PolicyVersion.objects.create(
        policy=labels.policy, based_on=labels.policy.current, name="House", clauses=[]
    )
    owned = {"created_by": rhea, "policy_version": draft}
    first, second = play(model, "ab", "--limit", "2", **owned), play(model, "abab", **owned)
    stamp = stamp_of(labels)
    for _ in range(2):
        excluding.delete(evaluation=first, by=rhea)
    assert list(Decision.objects.values_list("attempt", flat=True)) == [1] * 4
    assert (Call.objects.count(), stamp_of(labels) == stamp) == (4, False)
    assert PolicyVersion.objects.filter(pk=draft.pk).exists()
    excluding.delete(evaluation=second, by=rhea)
    assert not any(kind.objects.exists() for kind in (Run, Episode, Call, Evaluation))
    assert not Player.objects.filter(kind="agent").exists()
    assert list(PolicyVersion.objects.all()) == [labels.policy.current]


def test_a_job_whose_run_is_deleted_ends_quietly(labels, model, root, transactional_db, caplog):
    evaluation = play(model, "a!!!")
    Episode.objects.filter(status="failed").delete()
    Evaluation.objects.update(status="queued")
    job = EvaluationJob(evaluation.pk)
    job.on_episode = lambda episode: excluding.delete(evaluation=evaluation, by=root)
    assert job.work()
    assert not any(kind.objects.exists() for kind in (Run, Episode, Call, Decision))
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


def test_who_may_exclude_and_delete(labels, model, rhea, root):
    other = User.objects.create_user("omar", None, role="researcher")
    owned, ownerless = play(model, "abab", created_by=rhea), play(model, "abab")
    with pytest.raises(PermissionDenied):
        excluding.set_excluded(evaluation=owned, excluded=True, by=other)
    for evaluation in (owned, ownerless):
        with pytest.raises(PermissionDenied):
            excluding.delete(evaluation=evaluation, by=other)
    excluding.set_excluded(evaluation=ownerless, excluded=True, by=other)
    excluding.delete(evaluation=owned, by=root)
    assert Run.objects.get().excluded


def test_resuming_a_run_does_not_make_it_ones_own(labels, model, rhea, signed_in):
    omar = User.objects.create_user("omar", None, role="researcher")
    run, other = play(model, "aba!", created_by=rhea), signed_in(omar)
    for do, status in [("resume", "queued"), ("cancel", "cancelled")]:
        other.post(run.get_absolute_url(), {"do": do})
        run.refresh_from_db()
        assert (run.status, run.created_by) == (status, rhea)
    with pytest.raises(PermissionDenied):
        excluding.delete(evaluation=run, by=omar)
    excluding.delete(evaluation=run, by=rhea)


def test_by_rest(labels, model, rhea, ana, api):  # noqa: F811
    client, run = api(rhea), play(model, "abaa", created_by=rhea).pk
    address = f"/api/v1/evaluations/{run}"
    assert client.post(f"{address}/exclude").json()["excluded"]
    (listed,) = client.get("/api/v1/evaluations?set=labels&excluded=true").json()["items"]
    assert (listed["id"], listed["accuracy"], listed["adapter"]) == (run, 0.75, "chat")
    assert client.get("/api/v1/evaluations?set=other").json()["count"] == 0
    assert client.get(f"/api/v1/runs/{run}").json()["excluded"]
    assert not client.post(f"{address}/include").json()["excluded"]
    persons = rate(labels, "ana", "ab").runs.get().pk
    assert client.post(f"/api/v1/evaluations/{persons}/exclude").status_code == 404
    assert client.delete(f"/api/v1/evaluations/{persons}").status_code == 404
    assert api(ana).get("/api/v1/evaluations").status_code == 403
    assert [client.delete(address).status_code for _ in range(2)] == [204, 404]


def test_chat_examples_leave_an_excluded_run_out(labels, model, rhea, tmp_path, capsys):
    def rows(*arguments):
        call_command("export", "--out", str(tmp_path / "rows"), *arguments)
        return [json.loads(line) for line in (tmp_path / "rows").read_text().splitlines()]

    bad, _ = play(model, "baba"), play(model, "abab")
    excluding.set_excluded(evaluation=bad, excluded=True, by=rhea)
    assert [row["excluded"] for row in rows()] == [True] * 4 + [False] * 4
    assert {row["confidence_kind"] for row in rows()} == {"stated"}
    assert [(x["correct"], x["prompt"]) for x in rows("--format", "sft")] == [(True, "moot")] * 4
    assert "Left out: 4 decisions in excluded runs." in capsys.readouterr().err
    assert [row["excluded"] for row in rows("--format", "sft", "--run", str(bad.pk))] == [True] * 4
