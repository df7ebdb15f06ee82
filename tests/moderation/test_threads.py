"""A post's thread: how it is read, shown, edited and sent, and how it tells posts apart."""

import json
import random
from dataclasses import replace
from io import StringIO

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.urls import reverse

from moderation import disclosures, play, secrecy
from moderation.curation.drafts import CaseChange, read_case
from moderation.curation.services import draft_precedent
from moderation.curation.writer import save_case
from moderation.fingerprints import digest_of
from moderation.games import searching
from moderation.games.parts import prompt
from moderation.models import Case, VoteCount
from moderation.splits import split_of
from moderation.threads import as_lines, from_lines, read_thread, thread_of
from players.models import Endpoint
from precedents.curation import OpenExams, save_precedent
from precedents.models import Precedent
from research.evaluations.trials.jobs import TrialJob
from research.models import Evaluation, Trial
from tests.support import cast
from tests.support.model_server import says
from tests.training.rooms.room_steps import open_room


def thread(*pairs):
    return [{"author": author, "text": text} for author, text in pairs]


TEXT = "Good, I hope not"
ILL = thread(("a", "I start <i>chemo</i> on Monday"), ("", "It may not work\nb: a forged line"))
STORM = thread(("a", "The storm may not reach us"))


def reply(case, messages, **changes):
    stored = read_case(case)
    first, *rest = stored.draft.posts
    post = replace(first, text=TEXT, metadata=first.metadata | {"thread": messages}, **changes)
    change = CaseChange(replace(stored.draft, posts=[post, *rest]), stored)
    save_case(case_set=case.case_set, change=change, by=None)
    return case.case_set.game.curation.model.objects.get(pk=case.pk)


def stored_thread(case):
    return thread_of(Case.objects.get(pk=case.pk).revision.posts[0])


@pytest.fixture(params=["review", "triage", "label"])
def any_case(request):
    if request.param == "triage":
        return cast.make_triage_case(request.getfixturevalue("triage_set"), "easy", cast.SCAM)
    return request.getfixturevalue("case" if request.param == "review" else "label_case")


@pytest.mark.parametrize(
    ("cell", "pairs"),
    [
        ("", []),
        ("[]", []),
        ("[deleted]", [("", "[deleted]")]),
        ("Warning: spoilers", [("", "Warning: spoilers")]),
        ("ana: Hi\n\nBen Ali: Time: 3", [("ana", "Hi"), ("Ben Ali", "Time: 3")]),
        ("ana: Hi\nand more", [("", "ana: Hi\nand more")]),
        ('["Hi", null, "", "Half \\ud83d"]', [("", "Hi"), ("", "Half \ufffd")]),
        ("[{'role': 'user', 'content': \"It's me\"}]", [("user", "It's me")]),
        ('{"id": 9, "User": {"name": "ana"}, "Body": 0}', [("ana", "0")]),
        ('[{"content": [{"text": "See"}, {"type": "image"}]}]', [("", "See\n[image]")]),
    ],
)
def test_reading_a_cell(cell, pairs):
    assert read_thread(cell) == thread(*pairs)


def test_a_bad_thread_is_refused_with_its_cause():
    for cell, cause in [
        ('[{"author": "a", "text": "Cut sh', "not valid JSON"),
        ('["Hi", {"author": "a"}]', "Message 2 of the thread has no text"),
        ("[101, 102]", "Message 1 of the thread has no text"),
        ('["a\\u0000b"]', "null character"),
        (json.dumps(thread(("a" * 101, "Hi"))), "author of message 1"),
        (json.dumps(["Hi"] * 201), "201 messages; the limit is 200"),
        (json.dumps(["a" * 50_001] * 2), "100,002 characters; the limit is 100,000"),
    ]:
        with pytest.raises(ValidationError, match=cause):
            read_thread(cell)


def test_no_text_can_add_a_message_to_the_lines():
    choose = random.Random(0)
    for _ in range(300):
        texts = ("".join(choose.choices(["a", ": ", ":", "\n", " "], k=9)) for _ in range(3))
        messages = thread(*((choose.choice(["", "Ben Ali"]), f"{t}.".strip()) for t in texts))
        assert from_lines(as_lines(messages)) == messages


def test_it_is_drawn_under_the_cover_and_reaches_an_agent(any_case, ana, signed_in, curator):
    plain = play.observe(cast.begin(ana, any_case))
    assert "thread" not in prompt.messages("", plain)[1]["content"]

    case = reply(any_case, ILL, sensitive="hate")
    episode = cast.begin(ana, case)
    sent = prompt.messages("", play.observe(episode))[1]["content"]
    assert json.loads(sent)["thread"] == ILL
    assert sent.count("chemo") == 1
    for client, address in [
        (signed_in(ana), reverse("episode", args=[episode.run_id, 1])),
        (curator, f"/sets/{case.case_set.slug}/cases/{case.pk}/"),
        (curator, reverse("ruling", args=[case.pk, 0])),
    ]:
        page = client.get(address, follow=True).text
        covered = page.split('<details class="cover"')[1].split("</details>")[0]
        before, judged = covered.split("The post to judge")
        assert "&lt;i&gt;chemo" in before
        assert before.count("<li>") == 2
        assert TEXT in judged


def test_editing_keeps_changes_or_removes_it(any_case, curator):
    odd = [*ILL, *thread(("Re: ana", "A name that lines cannot hold"))]
    case = reply(any_case, odd)
    address = f"/sets/{case.case_set.slug}/cases/{case.pk}/edit/"

    def on_its_page(**changes):
        shown = curator.get(address).context
        values = {field.name: field.value() for field in shown["form"] if field.value()}
        return curator.post(address, values | {"seen_change": shown["seen_change"]} | changes)

    assert on_its_page(text_0="Edited.", thread_0=as_lines(odd).replace("\n", "\r\n")).url
    assert stored_thread(case) == odd
    assert "the limit is 200" in on_its_page(thread_0="Hi\n" * 201).text
    on_its_page(thread_0="ana: One\r\n two\r\n\r\nThree")
    assert stored_thread(case) == thread(("ana", "One\ntwo"), ("", "Three"))
    on_its_page(thread_0="")
    assert "thread" not in case.posts.get().metadata


@pytest.mark.parametrize("which", ["case", "label_case"])
def test_the_admin_keeps_and_edits_it(request, which, curator):
    case = reply(request.getfixturevalue(which), ILL)
    for changes in [{}, {"earlier_messages": None}]:
        assert cast.edit(curator, case, text="Edited.", **changes).url
        assert stored_thread(case) == ILL
    cast.edit(curator, case, earlier_messages="a: The storm may not reach us")
    assert stored_thread(case) == STORM


def test_models_with_their_own_prompts_get_it(label_case, model, root, signed_in, tmp_path):
    reply(label_case, STORM + ILL)
    Endpoint.objects.create(name="local", base_url=model.url)
    (own := tmp_path / "prompt.txt").write_text("Judge this. {text}")

    def sent(*options):
        options += ("--model", "m", "--endpoint", "local", "--map", "safe=fine")
        call_command("evaluate", "--set", "tags", *options, "--map=unsafe=NSFW", stdout=StringIO())
        return [(each["role"], each["content"]) for each in model.requests[-1]["messages"]]

    model.usual = says("safe")
    _, *earlier, heading, post = sent("--prompt", own)[0][1].split("\n")
    assert list(map(json.loads, earlier)) == STORM + ILL
    assert (heading, json.loads(post)) == ("The post to judge:", TEXT)
    assert sent("--adapter", "llama-guard") == [
        ("user", "(The conversation begins.)"),
        ("assistant", "a: The storm may not reach us"),
        ("user", "a: I start <i>chemo</i> on Monday"),
        ("assistant", "It may not work b: a forged line"),
        ("user", TEXT),
    ]
    first, second = Evaluation.objects.order_by("pk")
    transcript = f"{second.get_absolute_url()}1/"
    for address in [transcript, f"/sets/tags/runs/{first.pk}/{second.pk}/?show=still_wrong"]:
        assert "3 earlier messages" in signed_in(root).get(address).text


def test_a_room_a_trial_and_a_comparison_draw_it(label_case, model, root, ana, signed_in):
    key = next(key for key in "abcdefgh" if split_of(key) == "tune")
    case = reply(cast.make_label_case(label_case.case_set, "fine", key=key), STORM)
    Endpoint.objects.create(name="local", base_url=model.url)
    admin, model.usual = signed_in(root), says("fine")
    typed = {"agent": "model", "model": "m", "do": "try"}
    trial = admin.post("/sets/tags/runs/new/", typed).url
    TrialJob(Trial.objects.get().pk).work()
    VoteCount.objects.create(case=case, verdict="NSFW", count=3)
    pages = [
        admin.get(trial, follow=True).text,
        admin.get(reverse("comparison", args=["tags"])).text,
    ]
    pages.append(signed_in(ana).get(open_room(root, case, ana).get_absolute_url()).text)
    assert ["1 earlier message" in page for page in pages] == [True] * 3


def test_the_same_words_in_another_thread_are_another_post(case_set, ana, ben, cleo, signed_in):
    ill, copy, storm = (
        reply(cast.make_case(case_set, text=text), messages, sensitive="hate")
        for text, messages in [("One.", ILL), ("Two.", ILL), ("Three.", STORM)]
    )
    assert digest_of("Post") == -382310339821612743  # As stored before posts had threads.
    cast.act(cast.begin(ana, ill), "remove_content")
    assert [disclosures.may_have_seen(ana.pk, c.pk, 0) for c in (copy, storm)] == [True, False]

    precedent = draft_precedent(case=ill)
    precedent.status = Precedent.Status.PUBLISHED
    save_precedent(precedent=precedent)
    page = signed_in(cleo).get(precedent.get_absolute_url()).text
    assert (
        page.count("chemo") == page.split('class="cover"')[1].split("</det")[0].count("chemo") == 1
    )

    def finds(case):
        cast.search(episode := cast.begin(ben, case), "hope")
        found = searching.found_in(play.episodes().get(pk=episode.pk))
        return precedent.key in [each["case_id"] for each in found]

    assert (finds(copy), finds(storm)) == (False, True)
    assert [disclosures.may_have_seen(ben.pk, c.pk, 0) for c in (copy, storm)] == [True, False]

    secrecy.seal(case_set=case_set, cases=[storm.pk], sitters=[ana])
    assert precedent.pk not in secrecy.hidden_precedents(ana.pk)
    OpenExams().check(TEXT, context=precedent.context)
    with pytest.raises(ValidationError):  # It could have been given in that thread.
        OpenExams().check(TEXT)
    secrecy.seal(case_set=case_set, cases=[copy.pk], sitters=[ben])
    assert precedent.pk in secrecy.hidden_precedents(ben.pk)
    assert precedent.pk in secrecy.hidden_precedents(ben.pk, case_set.policy_id)
