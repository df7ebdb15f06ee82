"""`import_cases`, and the sets that it makes at the desk and in the admin."""

from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from moderation.models import CaseRevision, CaseSet, Decision
from tests.moderation.importing.loading import POLICY, RATED, WIDE, case, load
from tests.support.cast import admin_form, begin

HTMX = {"HX-Request": "true"}


@pytest.fixture
def run(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows.csv").write_text(WIDE)
    (tmp_path / "policy.md").write_text(POLICY, "utf-16")
    return lambda flags, *more: call_command("import_cases", *flags.split(), *more)


def test_the_result_is_on_standard_output_and_progress_is_not(run, capsys):
    flags = "rows.csv --set team --text text --answer key --rater ana --rater ben --model bot"
    run(f"{flags} --dry-run")
    assert capsys.readouterr().out.endswith("Nothing was stored.\n")
    run(f"{flags} --policy policy.md --ordinal --labels", 'fine, "odd, very",spam')
    out, err = capsys.readouterr()
    assert "People: ana (3), ben (2)\nModels: bot (3, 1 invalid)\n" in out
    assert ("Writing: 3 of 3" in err, "Writing" in out) == (True, False)
    made = CaseSet.objects.get()
    assert (made.labels, made.policy.name) == (["fine", "odd, very", "spam"], "House rules")


def test_a_shape_that_settles_its_columns_needs_no_flags(run, capsys):
    run("--set studio", str(Path(__file__).parents[1] / "lib/tables/files/label-studio.json"))
    out = capsys.readouterr().out
    assert "Cases: 3 added; 0 of 3 with a key\nRatings: 5 added\n" in out
    assert "People: 1 (3), 2 (2)\n" in out


def test_flags_that_are_repeated_or_pairs(run, tmp_path, capsys):
    (tmp_path / "rows.csv").write_text("text,ads,hate,tox\nHello,1,0,0.7\n")
    run("rows.csv --set a --text text --multi-label --answer ads --answer hate --score tox")
    run("rows.csv --set b --text text --votes spam=ads --votes fine=hate")
    assert Decision.objects.get().action == "ads + hate?"
    assert "Ratings: 1 added; 1 by unnamed people\n" in capsys.readouterr().out


def test_a_files_escape_codes_do_not_reach_the_terminal(run, tmp_path, capsys):
    (tmp_path / "rows.csv").write_text("text,key,to\x1b[2Jpic\nHello,o\x1b]0;k\x07,chat\n")
    run("rows.csv --set team --text text --answer key")
    printed = "".join(capsys.readouterr())
    assert "[2Jpic" in printed
    assert not {"\x1b", "\x07"} & set(printed)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("missing.csv", "Cannot read missing.csv"),
        ("rows.csv --policy missing.md", "--policy: cannot read missing.md"),
        ("rows.csv --answer ana --answer ben", "several, say so .--multi-label"),
        ("rows.csv --header-row 0", "give a row's number"),
        ("rows.csv --header-row 9", "Row 9 is empty"),
        ("rows.csv --no-header", "no column “text”. Choose from “1”, “2”"),
        ("rows.csv --task review --map spam", "give VALUE=VERDICT"),
        ("rows.csv --task review --answer key --map spam=remove", "Row 3, column “key”: “fine”"),
    ],
)
def test_a_mistake_is_one_line(run, flags, message):
    with pytest.raises(CommandError, match=message) as raised:
        run(f"{flags} --set team --text text")
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("task", "verdicts", "page"),
    [
        ("label", {}, "labelcase"),
        ("review", {"spam": "remove_content", "fine": "allow_content"}, "case"),
        ("triage", {"spam": "BLOCK", "fine": "APPROVE"}, "triagecase"),
    ],
)
def test_an_imported_case_is_played_and_edited(ana, cleo, signed_in, task, verdicts, page):
    load(WIDE.replace("ads", "<b>ads</b>"), **RATED, task=task, map=verdicts, show=["topic"])
    desk, admin = signed_in(ana), signed_in(cleo)
    for key in "13":
        url = begin(ana, case(key)).get_absolute_url()
        assert "&lt;b&gt;ads" in desk.get(url).text
        answer = {"do": "decide", "verdict": verdicts.get("spam", "spam"), "position": 1}
        assert desk.post(url, {**answer, "reason": "Advert."}, headers=HTMX).status_code == 200
        assert desk.get(url.removesuffix("1/")).status_code == 200

        url = f"/admin/moderation/{page}/{case(key).pk}/change/"
        fields = admin_form(admin, url)
        for inline in admin.get(url).context["inline_admin_formsets"]:
            for form in [inline.formset.management_form, *inline.formset.initial_forms]:
                fields |= {
                    each.html_name: each.value() for each in form if each.value() is not None
                }
        assert admin.post(url, fields).status_code == 302
    own = Decision.objects.filter(player=ana.player).order_by("pk")
    assert [decision.correct for decision in own] == [True, None]
    assert CaseRevision.objects.count() == 3


def test_a_teams_own_label_is_not_renamed_as_a_verdict(ana, signed_in):
    load("id,text,key\n1,Win a prize,remove_content\n2,Lunch?,keep\n", id="id", answer="key")
    desk, url = signed_in(ana), begin(ana, case("1")).get_absolute_url()
    answer = {"do": "decide", "verdict": "keep", "position": 1}
    assert "<bdi>remove_content</bdi>" in desk.post(url, answer, headers=HTMX).text
