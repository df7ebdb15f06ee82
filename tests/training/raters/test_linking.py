import pytest
from django.core.exceptions import ValidationError

from players.activity.models import Activity
from players.links import players_of
from players.models import User
from research.comparison import snapshots
from tests.moderation.importing.loading import case
from tests.support.cast import begin, label
from tests.training.raters.linking import link, links, rated, rater
from training.raters import services
from training.raters.directory import Directory


def test_links_stay_flat_through_chains_and_cycles(ana, ben):
    rated("one", "a", "b", "c"), rated("two", "x")
    assert link("one", ("a", "one/b"), ("b", "one/c"), ("c", "one/a"), ("a", "one/a")) == 2
    assert links() == {"a": "c", "b": "c"}
    services.unlink(rater=rater("one", "c").pk)
    assert links() == {"b": "a"}
    link("two", ("x", "ana"))
    assert link("two", ("x", "one/b")) == 1
    assert links() == {"a": "ana", "b": "ana", "x": "ana"}
    assert set(players_of(ana)) == set(players_of(rater("two", "x")))

    with pytest.raises(ValidationError, match="“a” is linked to ana, and cannot also be ben"):
        link("one", ("c", "ben"), ("a", "ben"))
    with pytest.raises(ValidationError, match="cannot also be ana"):
        link("one", ("c", "ben"), ("c", "ana"))
    services.unlink(rater=rater("one", "a").pk)
    assert links() == {"b": "ana", "x": "ana"}
    logged = Activity.objects.filter(subject=ana, kind__startswith="rater").order_by("pk")
    assert [each.kind for each in logged] == ["rater_linked", "rater_linked", "rater_unlinked"]


def test_suggestions_are_made_only_where_one_person_fits(ana, ben, cleo):
    User.objects.filter(pk=ben.pk).update(email="B.Okafor@example.com")
    for name in ("dee.lim", "dee_lim"):
        User.objects.create_user(name)
    rated("old", "E-1041", "Noor", "7")
    link("old", ("E-1041", "cleo"))
    names = ["ANA", "b.okafor@example.com", "B Okafor", "e-1041", "noor", "7", "Dee Lim"]
    directory = Directory(rated("new", *names))
    found = {each.name: directory.suggestion(each) for each in directory.raters}
    expected = ["ana", "ben", "ben", "cleo", "old/Noor", None, None]
    assert [found[name] and found[name].to.reference for name in names] == expected
    assert links() == {"E-1041": "cleo"}


def test_a_lead_confirms_pastes_and_unlinks(ana, ben, cleo, curator, signed_in, rhea):
    rated("team", "Ana", "Ben", "Lim, Dee")
    url = "/sets/team/audits/raters/"
    assert {signed_in(each).post(url).status_code for each in (ana, rhea)} == {403}

    def boxes():
        return {each.name: each.value() for each in curator.get(url).context["form"]}

    first, second, third = sent = boxes()
    assert list(sent.values()) == ["ana", "ben", ""]
    refused = curator.post(url, sent | {third: "nobody"})
    assert "No user has the name or address “nobody”" in refused.text
    assert not links()
    for said in ("Made 1 link.", "no new link"):
        assert said in curator.post(url, sent | {second: ""}, follow=True).text
    assert links() == {"Ana": "ana"}
    assert boxes() == {second: "", third: ""}

    for lines, said in [
        ("Ben", "Line 1 needs a rater"),
        ("Ben,ben\n\nZed,ana", "Line 3: There is no rater “Zed” in the set “team”."),
        ('ben\tBen\n"Lim, Dee", cleo\nLim, Dee;cleo', "Made 2 links."),
    ]:
        assert said in curator.post(url, {"do": "paste", "lines": lines}, follow=True).text
    curator.post(url, {"unlink": rater("team", "Ana").pk})
    rated("team", "Rhea")
    assert links() == {"Ben": "ben", "Lim, Dee": "cleo"}
    assert boxes() == {first: "", f"rater-{rater('team', 'Rhea').pk}": "rhea"}


def test_a_comparison_does_not_let_a_person_agree_with_themselves(ana, monkeypatch):
    monkeypatch.setattr(snapshots, "LARGE", 0)
    team = rated("team", "Ana", "A. Silva", "Ben")
    label(begin(ana, case("1")), "fine")
    assert snapshots.compare(team).humans.ratings == 7
    link("team", ("Ana", "ana"), ("A. Silva", "ana"))
    found = snapshots.compare(team)
    assert (found.humans.ratings, found.humans.raters, found.humans.raw_agreement) == (4, 2, 1)
    assert found.left_out.repeat_attempts == 3
