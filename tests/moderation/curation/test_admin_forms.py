"""An admin form loses nobody's work, and shows nothing that it should not."""

import pytest
from django.contrib.admin.models import LogEntry
from django.core.files.uploadedfile import SimpleUploadedFile

from moderation.models import Case, Image
from moderation.models.cases import TriageCase
from players.models import User
from tests.support.cast import (
    REPORT,
    SAFE,
    SPAM,
    act,
    begin,
    edit,
    make_case,
    make_policy,
    make_precedent,
    make_triage_case,
    url_of,
)
from tests.support.pictures import picture


def shown(page):
    """What a browser would send back from this page, refused or not."""
    parts = [page.context["adminform"].form]
    for inline in page.context["inline_admin_formsets"]:
        parts += [inline.formset.management_form, *inline.formset]
    fields = [field for form in parts for field in form if field.name != "image_file"]
    values = {field.html_name: field.value() for field in fields}
    sent = {name: v for name, v in values.items() if v is not None and v is not False}
    return sent | {"seen_change": page.context["seen_change"]}


def test_confirming_a_conflict_keeps_every_edit_made_meanwhile(curator, root, signed_in, case):
    mine = shown(curator.get(url_of(case))) | {"difficulty": "hard", "explanation": "Mine."}
    for changes in [{"verdict": "allow_content"}, {"for_exams": "on"}, {"explanation": "Theirs."}]:
        edit(signed_in(root), case, **changes)
    refused = curator.post(url_of(case), mine)
    assert list(refused.context["adminform"].form.non_field_errors())[1:] == [
        "Kept for exams is “True” now.",
        "Verdict is “Allow” now.",
        "Explanation is “Theirs.” now. You changed it too, and saving replaces that with yours.",
    ]
    assert curator.post(url_of(case), shown(refused)).status_code == 302
    stored = Case.objects.values_list("verdict", "for_exams", "difficulty", "explanation").get()
    assert stored == ("allow_content", True, "hard", "Mine.")


def test_a_colleagues_fix_to_one_message_of_a_queue_is_kept(curator, triage_set):
    queue = TriageCase.objects.get(pk=make_triage_case(triage_set, "hard", SAFE, SPAM).pk)
    opened = shown(curator.get(url_of(queue)))
    curator.post(url_of(queue), opened | {"posts-1-decision": "BLOCK"})
    refused = curator.post(url_of(queue), opened | {"posts-0-text": "Reworded."})
    assert "(2) Decision is “Block” now." in refused.text
    assert curator.post(url_of(queue), shown(refused)).status_code == 302
    first, second = queue.posts.all()
    assert (first.text, second.answer_key["decision"]) == ("Reworded.", "BLOCK")


@pytest.mark.parametrize(
    ("theirs", "texts"),
    [
        ({"posts-0-DELETE": "on"}, ["Mine.", "C", "New."]),
        ({"posts-1-DELETE": "on"}, ["A", "C", "New."]),
        ({"posts-0-position": 5}, ["Mine.", "C", "A", "New."]),
        ("added", ["A", "Mine.", "C", "Theirs.", "New."]),
    ],
)
def test_an_edit_stays_with_its_message_when_a_colleague_moves_the_rows(
    curator, triage_set, theirs, texts
):
    queue = TriageCase.objects.get(pk=make_triage_case(triage_set, "hard", SAFE, SAFE, SAFE).pk)
    named = {f"posts-{row}-text": text for row, text in enumerate("ABC")}
    curator.post(url_of(queue), shown(curator.get(url_of(queue))) | named)
    opened = shown(curator.get(url_of(queue)))

    def added(text, position):
        row = {n.replace("-2-", "-3-"): v for n, v in opened.items() if n.startswith("posts-2-")}
        own = {"posts-3-id": "", "posts-3-text": text, "posts-3-position": position}
        return row | own | {"posts-TOTAL_FORMS": 4}

    theirs = added("Theirs.", 6) if theirs == "added" else theirs
    assert curator.post(url_of(queue), opened | theirs).status_code == 302
    refused = curator.post(url_of(queue), opened | {"posts-1-text": "Mine."} | added("New.", 9))
    assert "Nothing is saved yet" in refused.text
    assert ("of your form has been deleted" in refused.text) == (len(texts) == 3)
    assert curator.post(url_of(queue), shown(refused)).status_code == 302
    assert [post.text for post in queue.posts.all()] == texts


def test_a_stale_form_does_not_reactivate_a_user(root, ana, signed_in):
    admin = signed_in(root)
    opened = shown(admin.get(url_of(ana))) | {"role": "curator"}
    edit(admin, ana, is_active=None)
    refused = admin.post(url_of(ana), opened)
    assert "Active is “False” now." in refused.text
    admin.post(url_of(ana), shown(refused))
    assert User.objects.values_list("role", "is_active").get(pk=ana.pk) == ("curator", False)


def test_a_refused_form_keeps_its_image_and_its_remove_it(curator, triage_set):
    case = TriageCase.objects.get(pk=make_triage_case(triage_set, "easy", SAFE).pk)
    form, name = shown(curator.get(url_of(case))), "posts-0-image_file"
    upload = {name: SimpleUploadedFile("a.png", picture())}
    page = curator.post(url_of(case), form | upload | {"difficulty": "hard"})
    digest = Image.objects.get().pk
    assert f'name="{name}-unsaved" value="{digest}"' in page.text
    assert case.posts.get().image is None
    assert "no longer stored" in curator.post(url_of(case), form | {f"{name}-unsaved": "0"}).text
    curator.post(url_of(case), form | {f"{name}-unsaved": digest})
    assert case.posts.get().image_id == digest

    form = shown(curator.get(url_of(case))) | {f"{name}-clear": "on"}
    assert (
        f'"{name}-clear" checked' in curator.post(url_of(case), form | {"difficulty": "hard"}).text
    )
    curator.post(url_of(case), form)
    history = LogEntry.objects.order_by("pk").values_list("change_message", flat=True)
    assert list(history) == ["(1) Image: attached.", "(1) Image: removed."]


@pytest.mark.parametrize("model", ["moderation/case", "precedents/precedent"])
def test_a_list_covers_what_its_reader_would(curator, cleo, case_set, policy, model):
    make_case(case_set, sensitive="hate")
    make_precedent(policy, REPORT["text"], sensitive="hate")
    post = f"<bdi>{REPORT['text']}</bdi>"
    page = curator.get(f"/admin/{model}/").text
    assert f"<summary>Sensitive: hateful language</summary>{post}</details>" in page
    assert page.count("newcomers") == 1
    User.objects.filter(pk=cleo.pk).update(exposure={"hate": "show"})
    assert f'field-post">{post}' in curator.get(f"/admin/{model}/").text


def test_choices_and_recent_actions_do_not_quote_a_sensitive_precedent(curator, policy):
    edit(curator, make_precedent(policy, REPORT["text"], sensitive="hate"), reason="Why.")
    choices = {"app_label": "moderation", "model_name": "case", "field_name": "deciding_precedent"}
    for page in [curator.get("/admin/"), curator.get("/admin/autocomplete/", choices)]:
        assert "P-005 (Sensitive: hateful language) Why." in page.text
        assert "newcomers" not in page.text


@pytest.mark.parametrize("field", ["clause", "deciding_precedent"])
def test_a_picker_names_the_policy_of_each_choice(curator, policy, case, field):
    edit(curator, policy, name="Not yet published", publish=None)
    asked = {"app_label": "moderation", "model_name": "case", "field_name": field}
    found = curator.get("/admin/autocomplete/", asked).json()["results"]
    chosen = getattr(case, field)
    assert {"id": str(chosen.pk), "text": f"{chosen} ({policy.current.name})"} in found


def test_players_see_only_a_policys_published_name(curator, ana, signed_in, policy, case):
    make_policy("other")
    act(begin(ana, case), "allow_content")
    edit(curator, policy, name="Secret plan", publish=None)
    for path in ["/", "/precedents/", "/precedents/house/", "/training/"]:
        page = signed_in(ana).get(path)
        assert (page.status_code, "Secret plan" in page.text) == (200, False)
    assert "House rules" in page.text


def test_deleting_says_what_stands_in_the_way(curator, ana, case, policy):
    begin(ana, case)
    spare = make_case(case.case_set)
    action = {"action": "delete_selected", "_selected_action": [case.pk, spare.pk]}
    page = curator.post("/admin/moderation/case/", action).text
    assert (
        "Nothing was deleted.</p>\n<ul>\t<li>R-001 has been played. Retire it instead.</li></ul>"
        in page
    )
    assert "In use by Set" in curator.get(url_of(policy, "delete")).text
    counts = curator.get(url_of(spare, "delete")).context["model_count"]
    assert list(counts) == [("review cases", 1)]
