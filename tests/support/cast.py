"""The small library that most tests share, built through the curator's own forms."""

from django.db import transaction

from moderation import play, runs
from moderation.curation.case_forms import PlainCaseForm
from moderation.curation.drafts import CaseChange, CaseDraft, MessageKey, PostDraft, read_case
from moderation.curation.writer import CaseWriter, save_case
from moderation.games.review.case_form import ReviewCaseForm
from moderation.models import Case, CaseSet, Rubric
from moderation.rules.messages import LabelAction, ReviewAction
from precedents.curation import publish_policy, save_precedent
from precedents.models import Policy, Precedent, Tag

PASSWORD = "correct horse staple"
EXPLANATION = "Comparing people with vermin is the tell."
REPORT = {
    "difficulty": "easy",
    "text": "Those newcomers are vermin and should be driven out.",
    "content_type": "comment",
    "report_category": "hate_speech",
    "report_count": 12,
    "reporter_accuracy_rate": 0.78,
    "auto_flag_score": 0.64,
    "engagement_count": 41,
    "similar_post_count": 37,
    "platform": "Testnet",
    "timestamp": "2026-03-14 09:22:00",
    "author_account_age_days": 1100,
    "author_prior_violations": 1,
    "author_follower_count": 4200,
}
APPEAL = {
    "content_type": "appeal",
    "original_removal_reason": "Spam",
    "original_moderator_reasoning": "It looked like an advert.",
    "appeal_text": "I was warning my neighbours.",
}


def make_policy(slug="house"):
    policy = Policy.objects.create(slug=slug, name=f"{slug.title()} rules", summary="Be decent.")
    for key, title, keywords in [
        ("hate", "Hateful attacks", ["dehumanis"]),
        ("satire", "Satire", ["parody"]),
        ("spam", "Spam", ["scam"]),
    ]:
        policy.clauses.create(key=key, title=title, text=f"The rule on {key}.", keywords=keywords)
    publish_policy(policy=policy, by=None)
    return Policy.objects.get(pk=policy.pk)


def make_precedent(policy, content, decision="remove_content", clause="hate", tags=(), **fields):
    precedent = Precedent(
        policy=policy,
        content=content,
        decision=decision,
        clause=policy.clauses.get(key=clause),
        **{"reason": "So decided.", "status": "published", **fields},
    )
    save_precedent(precedent=precedent, tags=[Tag.objects.get_or_create(name=t)[0] for t in tags])
    return precedent


def make_set(policy, slug="drill", **fields):
    rubric = Rubric.objects.get_or_create(name="Default")[0]
    return CaseSet.objects.create(
        slug=slug, name=slug.title(), policy=policy, rubric=rubric, **fields
    )


def case_fields(case_set, **changes):
    """A report whose key is Remove under `hate`, decided by P-001."""
    return {
        **REPORT,
        "case_set": case_set.pk,
        "verdict": "remove_content",
        "clause": case_set.policy.clauses.get(key="hate").pk,
        "deciding_precedent": case_set.policy.precedents.get(key="P-001").pk,
        "explanation": EXPLANATION,
        **changes,
    }


def make_case(case_set, **changes):
    form = ReviewCaseForm(case_fields(case_set, **changes))
    assert not form.errors
    return form.store(by=None)


def begin(user, *cases, mode="practice"):
    """The first episode of a run over exactly these cases."""
    plan = [case.pk for case in cases]
    run = runs.create_run(player=user.player, case_set=cases[0].case_set, mode=mode, plan=plan)
    return runs.next_episode(run=run)


def act(episode, action_type, **fields):
    action = ReviewAction(action_type=action_type, **fields)
    return play.act(episode=play.episodes().get(pk=episode.pk), action=action)


def search(episode, query):
    return act(episode, "retrieve_precedents", query=query)


def admin_form(client, url):
    """What a browser would send back from an admin page if nothing were touched."""
    form = client.get(url).context["adminform"].form
    values = {name: form[name].value() for name in form.fields}
    return {
        name: value for name, value in values.items() if value is not None and value is not False
    }


def url_of(record, page="change"):
    return f"/admin/{record._meta.app_label}/{record._meta.model_name}/{record.pk}/{page}/"


def edit(client, record, **changes):
    """In the admin. A change to None leaves the field out, as an unticked box is."""
    fields = {**admin_form(client, url_of(record)), **changes}
    return client.post(url_of(record), {k: v for k, v in fields.items() if v is not None})


SAFE = {"decision": "APPROVE", "category": "none", "severity": "none"}
SCAM = {"decision": "BLOCK", "category": "scam", "severity": "high"}
SPAM = {"decision": "FLAG", "category": "spam", "severity": "low"}


def make_triage_case(case_set, difficulty, *keys):
    posts = [
        PostDraft(
            f"Message number {number}.",
            metadata={"source": "marketplace"},
            answer_key=key and MessageKey(**{"explanation": EXPLANATION, **key}),
        )
        for number, key in enumerate(keys, 1)
    ]
    change = CaseChange(CaseDraft("", posts, difficulty))
    return Case.objects.get(pk=save_case(case_set=case_set, change=change, by=None))


@transaction.atomic
def revise(*, case, by):
    """Let players see what a test has done to the case's rows, without checking it."""
    stored = read_case(case)
    CaseWriter(case.case_set, by=by).write([CaseChange(stored.draft, stored, rows=stored.rows)])
    case.refresh_from_db()


def make_queue(case_set):
    """The queue of the rules' worked example."""
    a, b = {**SCAM, "group": "a"}, {**SPAM, "group": "b"}
    return make_triage_case(case_set, "hard", SAFE, SAFE, a, a, b, b)


def make_label_case(case_set, label, **fields):
    usual = {"case_set": case_set.pk, "difficulty": "easy", "text": "A post that needs labelling."}
    form = PlainCaseForm({**usual, "label": label, **fields})
    assert not form.errors
    form.store(by=None)
    return Case.objects.get(pk=form.instance.pk)


def make_multi_label_set(policy, slug="harms", labels=("insult", "threat", "spam"), **fields):
    return make_set(policy, slug, task="label", labels=list(labels), multi_label=True, **fields)


def label(episode, value=None, **fields):
    return play.act(episode=episode, action=LabelAction(label=value, **fields))
