from players.models import Team, User
from tests.support.cast import act, begin, label, make_label_case, make_policy, make_set


def test_saving_a_team_keeps_those_whom_its_form_does_not_list(team, ana, cleo, curator):
    User.objects.filter(pk=ana.pk).update(is_active=False)
    curator.post(team.get_absolute_url(), {"do": "save", "name": "Days", "members": [cleo.pk]})
    assert set(Team.objects.get(name="Days").members.all()) == {ana, cleo}


def test_saving_a_team_keeps_whoever_joined_since_the_page_was_drawn(team, ana, rhea, curator):
    as_of = curator.get(team.get_absolute_url()).context["form"]["as_of"].value()
    team.members.add(rhea)
    fields = {"do": "save", "name": "Nights", "members": [ana.pk], "as_of": as_of}
    assert curator.post(team.get_absolute_url(), fields).status_code == 302
    assert set(team.members.all()) == {ana, rhea}


def test_a_policy_without_grades_does_not_hide_the_others(team, ana, case, curator):
    act(begin(ana, case), "remove_content")
    tags = make_set(make_policy("adverts"), "tags", task="label", labels=["a", "b"])
    label(begin(ana, make_label_case(tags, "")), "a")
    heat = curator.get(team.get_absolute_url()).context["heat"]
    assert sum(cell.count for cell in heat.cells[ana]) == 1
    empty = curator.get(team.get_absolute_url(), {"policy": "adverts"}).text
    assert "There is no graded decision" in empty
    assert "?policy=house" in empty


def test_the_choice_of_keys_is_not_shown_as_a_shortcut(team, curator):
    assert "<kbd" not in curator.get(team.get_absolute_url()).text
