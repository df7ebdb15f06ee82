import json

import pytest
from django.core.management import CommandError

from moderation import play, secrecy
from moderation.games.parts import prompt
from moderation.models import Case, CaseSet, Disclosure, Episode
from moderation.splits import split_of
from players.activity.models import Activity, Kind
from players.language_models.responses import Completion
from players.people import tokens
from tests.moderation.importing.loading import KEYED, load
from tests.simulation.conftest import streamed
from tests.support import cast
from tests.support.commands import command

POSTS = "id,text,key\n" + "".join(f"{n},Post {n},{['fine', 'spam'][n % 2]}\n" for n in range(12))
PAGE, REST = (
    "/research/export/?set=team&format=sft-keys",
    "/api/v1/sets/team/export?format=sft-keys",
)


@pytest.fixture
def team(db):
    load(POSTS, **KEYED)
    return CaseSet.objects.get(slug="team")


@pytest.fixture
def export(tmp_path):
    def write(slug, *arguments):
        file = tmp_path / "keys.jsonl"
        options = ["--set", slug, "--format", "sft-keys", "--out", file]
        _, write.said = command("export", *options, *arguments)
        write.content = file.read_bytes()
        return [json.loads(line) for line in write.content.splitlines()]

    return write


def bearer(user):
    return {"Authorization": f"Bearer {tokens.issue(user=user, name='x', scope='full')}"}


def test_the_splits_part_the_set_alike_by_command_page_and_rest(team, export, rhea, signed_in):
    client, headers, found = signed_in(rhea), bearer(rhea), {}
    for split in ("tune", "test"):
        found[split] = {row["case_id"] for row in export("team", "--split", split)}
        assert found[split] == {str(n) for n in range(12) if split_of(str(n)) == split}
        assert streamed(client.get(f"{PAGE}&split={split}")) == export.content
        assert streamed(client.get(f"{REST}&split={split}", headers=headers)) == export.content
        seen = set(Disclosure.objects.filter(user=rhea).values_list("case__key", flat=True))
        assert seen == set().union(*found.values())
        assert f"format=sft-keys&amp;split={split}" in client.get("/research/sets/team/").text
    assert Activity.objects.filter(kind=Kind.EXPORTED, details__split="test").count() == 3
    rows = export("team")
    assert len(rows) == 12
    assert all(row["case_id"] in found[row["split"]] for row in rows)
    assert not Episode.objects.exists()


def test_each_reply_is_right_and_each_prompt_is_what_play_shows(
    case, triage_set, label_case, policy, export, ana
):
    several = cast.make_label_case(cast.make_multi_label_set(policy), "insult + spam")
    medium = cast.make_triage_case(triage_set, "medium", cast.SCAM)
    scores = []
    for each in (case, medium, cast.make_queue(triage_set), label_case, several):
        rows = [row for row in export(each.case_set.slug) if row["case_id"] == each.key]
        episode, game = cast.begin(ana, each), each.case_set.game
        may_search = game.offers_search(each.case_set)
        asked = game.prompt.instructions(each.case_set, episode.rubric, may_search=may_search)
        for position, row in enumerate(rows):
            *shown, reply = row["messages"]
            seen = play.observe(episode)
            assert (row["position"], shown) == (position, prompt.messages(asked, seen))
            action = game.prompt.read(Completion(reply["content"]), seen, may_search=False)
            play.act(episode=episode, action=action)
        scores.append(episode.score)
    assert scores == [0.6, 1, 1, 1, 1]  # In review, the rest is for searching.


def test_a_reason_cites_no_precedent_that_the_prompt_lacks(case_set, export):
    cast.make_case(case_set, explanation="It dehumanises. Follow P-001, not P-002. So it goes.")
    [row] = export("drill")
    assert json.loads(row["messages"][-1]["content"]) == {
        "action_type": "remove_content",
        "clause": "hate",
        "reason": "It dehumanises. So it goes.",
    }


def test_what_cannot_be_trained_on_is_left_out_and_counted(team, export, ana):
    cast.make_label_case(team, "")
    team.cases.filter(key="0").update(for_exams=True)
    team.cases.filter(key="1").update(retired=True)
    secrecy.seal(case_set=team, cases=[team.cases.get(key="2").pk], sitters=[ana])
    assert sorted(int(row["case_id"]) for row in export("team")) == list(range(3, 12))
    assert "Left out: 4 cases" in export.said

    content = "id,text,rude,spam\n1,One,1,0\n2,Two,1,\n3,Three,0,0\n"
    load(content, set="harms", id="id", answer=["rude", "spam"], multi_label=True)
    replies = [json.loads(row["messages"][-1]["content"]) for row in export("harms")]
    assert sorted(each["labels"] for each in replies) == [[], ["rude"]]


def test_each_row_says_who_made_its_key(team, export):
    CaseSet.objects.update(labelled_by="model")
    Case.objects.filter(key="0").update(curated_answers=[[0, "fine", ""]])
    by = {row["case_id"]: row["key_labelled_by"] for row in export("team")}
    assert (by.pop("0"), set(by.values())) == ("people", {"model"})


def test_moderators_and_an_exams_sitters_get_no_keys(team, ana, rhea, signed_in):
    secrecy.seal(case_set=team, cases=[team.cases.first().pk], sitters=[rhea])
    for user in (ana, rhea):
        assert signed_in(user).get(PAGE).status_code == 403
        assert signed_in(user).get(REST, headers=bearer(user)).status_code == 403
    assert not Disclosure.objects.exists()


def test_a_filter_that_would_do_nothing_is_refused(team, export, rhea, signed_in):
    with pytest.raises(CommandError, match="correct chooses decisions"):
        export("team", "--correct")
    with pytest.raises(CommandError, match="needs --set"):
        command("export", "--format", "sft-keys")
    client = signed_in(rhea)
    assert client.get(f"{PAGE}&attempt=1").status_code == 400
    assert client.get(f"{PAGE}&split=train").status_code == 400
    assert client.get(f"{REST}&attempt=1", headers=bearer(rhea)).status_code == 422


def test_decisions_are_chosen_by_split_too(team, ana, tmp_path):
    for each in team.cases.all()[:6]:
        cast.label(cast.begin(ana, each), "fine")
    counts = []
    for split in ("tune", "test"):
        command("export", "--split", split, "--out", tmp_path / "rows")
        rows = list(map(json.loads, (tmp_path / "rows").read_text().splitlines()))
        assert {row["split"] for row in rows} == {split}
        counts.append(len(rows))
    assert sum(counts) == 6
