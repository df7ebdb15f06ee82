"""A small Moot with a row in every table, in which one invented person has done everything."""

import json
import tempfile
from datetime import UTC, datetime
from io import StringIO
from pathlib import Path
from unittest.mock import patch

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client, override_settings
from django.urls import reverse

from moderation import play as desk
from moderation import runs
from moderation.importing import jobs
from moderation.importing.importer import import_file
from moderation.importing.mapping import Mapping
from moderation.models import Case, CaseSet, Decision, Episode
from moderation.rules.messages import TriageAction
from players.mail import outbox
from players.mail.sending import MailJob
from players.models import Endpoint, Mail, Team, User
from players.people import tokens
from research.comparison import snapshots
from research.evaluations.forms import EvaluationForm
from research.models import Draft, Evaluation, Experiment, Look
from simulation.batches import services as batches
from simulation.engine.messages import InfoNetAction
from simulation.live import play
from tests.simulation.conftest import work, write_bank
from tests.simulation.logs import logs
from tests.support import cast, pictures
from tests.support.model_server import SEARCH, ModelServer, fails, says
from tests.training.rooms import room_steps
from training.assignments import services as assignments
from training.audits.auditing import services as auditing
from training.audits.sampling import services as sampling
from training.disputes import services as disputes
from training.disputes.forms import RulingForm
from training.drills import services as drills
from training.policy_changes import services as policy_changes
from training.raters import services as raters
from training.rooms import services as rooms

PERSON, FULL_NAME, RATER = "zebedee", "Z. Quillfeather", "Xanthippe"
TEXT = 'Vermin, the lot of them 🐀 «هؤلاء» 害虫\u2028"quoted", \\u0000 and\ta tab'
# Neither in the order of the alphabet nor in that of length, which is PostgreSQL's.
RATINGS = f"""id,text,key,zone,a_longer_column,rater,rating,workstation
1,Win a prize now,spam,north,x,{RATER},spam,{RATER}'s desk
1,Win a prize now,spam,north,x,rater-two,fine,desk 2
2,Lunch at noon?,fine,south,y,{RATER},fine,{RATER}'s desk
2,Lunch at noon?,fine,south,y,rater-two,fine,desk 2
"""
SHAPES = """id,text,before,insult,threat,rater-two,n_spam,n_fine,scorer
s1,"Pay up, moron",You owe me nothing,1,,insult + threat,3,1,0.91
s2,See you at the match,,0,0,(none),0,2,0.02
"""
_NEVER = datetime(2999, 1, 1, tzinfo=UTC)


def build():
    """Returns what a test needs in order to go on: a token, and the work that was left open."""
    root = User.objects.create_user("root", cast.PASSWORD, role="admin")
    ana = User.objects.create_user("ana", cast.PASSWORD)
    person = _join(root)
    team = Team.objects.create(name="Nights")
    team.members.set([ana, person])
    cases = _library()
    _train(root, team, cases)
    client_of(root).post(cast.url_of(person), {"role": "admin", "is_active": "on"})
    person.refresh_from_db()
    _curate(person, ana, cases)
    _import(person, root)
    _import_other_shapes(root)
    _audit(root, person)
    _evaluate(cases[0].case_set)
    _try_a_model(person, cases[0].case_set)
    _tune(person, Evaluation.objects.earliest("pk"))
    token = tokens.issue(user=person, name=f"{PERSON}-laptop", scope="full")
    started = as_agent(token, "reset", {"set": "drill", "run": f"{PERSON} tries"})
    as_agent(token, "step", {"episode_id": started["episode_id"], "action": _REMOVE})
    half_played = cast.search(cast.begin(ana, cases[0]), "migrants")
    paused = _simulate(person)
    logs.analysed(root)
    logs.analysed(person, name=f"{PERSON}.csv")
    hunt = as_agent(token, "reset", {"seed": 7, "parameters": {"steps": 10}}, "infonet")
    request = {"episode_id": hunt["episode_id"], "action": {}, "request_id": "first"}
    as_agent(token, "step", request, "infonet")
    with patch.object(snapshots, "LARGE", 0):
        for case in Case.objects.filter(key__in=[cases[0].key, "1"]):
            snapshots.compare(case.case_set)
    _lock_out(person, root)
    with override_settings(EMAIL_HOST="localhost"), patch.object(MailJob, "wake"):
        person.email = f"{PERSON}@example.com"
        person.save(update_fields=["email"])
        outbox.send(to=[person], subject="A ruling", text="It is upheld.", path="/", by=root)
    Mail.objects.update(failures=5, error="The mail server could not be reached.")
    left_open = {"episode": str(half_played.pk), "simulation": str(paused.pk), "request": request}
    return {"token": token, **left_open}


_REMOVE = {"action_type": "remove_content", "reason": TEXT, "confidence": 0.1 + 0.2}


def client_of(user):
    client = Client(headers={"Host": "localhost"})
    if user:
        client.force_login(user, backend="players.sessions.Backend")
    return client


def as_agent(token, route, body, environment="review"):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    path = f"/envs/{environment}/{route}"
    response = client_of(None).post(path, json.dumps(body), "application/json", headers=headers)
    assert response.status_code == 200, response.text
    return response.json()


def _join(root):
    """By an invitation whose note is a name that Moot cannot know to be theirs."""
    fields = {"note": FULL_NAME, "role": "moderator"}
    page = client_of(root).post("/admin/players/invitation/add/", fields, follow=True)
    link = page.text.partition('one-time-link">')[2].partition("<")[0]
    passwords = {"password": cast.PASSWORD, "password_again": cast.PASSWORD}
    assert client_of(None).post(link, {"username": PERSON, **passwords}).status_code == 302
    fields["note"] = f"{PERSON.title()} again"
    client_of(root).post("/admin/players/invitation/add/", fields)
    return User.objects.get(username=PERSON)


def _library():
    policy = cast.make_policy()
    cast.make_precedent(policy, "Migrants are vermin.", tags=["animals"])
    other = cast.make_precedent(policy, "He called us vermin, and that is vile.", "allow_content")
    case_set = cast.make_set(policy, is_public=True)
    cases = [cast.make_case(case_set, text=f"{TEXT} {n}", other_precedents=[other]) for n in "1234"]
    pictures.attach(cases[0])
    cast.make_queue(cast.make_set(policy, "inbox", task="triage"))
    return list(case_set.cases.order_by("pk"))


def _train(root, team, cases):
    case_set, (ana, person) = cases[0].case_set, team.members.order_by("username")
    terms = {"pass_mark": 50, "attempt_limit": 1, "minutes": None, "due_at": _NEVER}
    terms |= {"case_set": case_set, "created_by": root, "team": team}
    quiz = assignments.assign(**terms, title="Quiz", mode="practice", people=[], length=2)
    for user, verdict in [(ana, "allow_content"), (person, "remove_content")]:
        run = assignments.sit(assignment=quiz, user=user)
        while episode := runs.next_episode(run=run):
            cast.act(cast.search(episode, "vermin"), verdict, reason=TEXT, confidence=0.7)
    assignments.grant_attempt(assignment=quiz, user=person)
    disputes.dispute(decision=person.player.decisions.earliest("pk"), reason="Too easy.")
    drills.start_drill(user=person, case_set=case_set)
    inbox = Case.objects.get(case_set__slug="inbox")
    _triage(cast.begin(person, inbox))
    sealed = cast.make_set(case_set.policy, "finals")
    cast.make_case(sealed, text="A post that is kept for the exam.")
    terms |= {"case_set": sealed, "title": "Finals", "mode": "exam"}
    assignments.assign(**terms, people=[ana, person], length=1)


def _triage(episode):
    for answer in [cast.SAFE, cast.SAFE, cast.SCAM, cast.SCAM, cast.SPAM, cast.SAFE]:
        desk.act(episode=episode, action=TriageAction(**answer))


def _curate(person, ana, cases):
    client, policy = client_of(person), cases[0].case_set.policy
    room = room_steps.open_room(person, cases[1], ana)
    for user, verdict in [(person, "remove_content"), (ana, "allow_content")]:
        room_steps.vote(client_of(user), room, verdict)
    rooms.reveal(round=room.rounds.get())
    rooms.remark(round=room.rounds.get(), user=person, text="It calls people vermin.")
    rooms.finish(round=room.rounds.get())
    ruling = {"revision": cases[1].revision_id, "verdict": "escalate", "clause": "hate"}
    form = RulingForm({**ruling, "reason": "Ask a lawyer.", "publish": "on"}, case=cases[1])
    assert rooms.settle(round=room.rounds.get(), form=form, by=person)
    assert cast.edit(client, policy.clauses.get(key="hate"), text="Stricter.").status_code == 302
    version = policy.versions.get(number=2)
    records = policy_changes.Change.of(version).precedents()
    policy_changes.confirm(version=version, records=records, by=person)
    client.get(reverse("policy", args=[policy.slug]))
    client.get("/precedents/", {"q": "qqqzzz"})
    form = {"words": "vermin, pests", "csrfmiddlewaretoken": "a" * 64}
    assert client.post("/admin/precedents/synonymgroup/add/", form).status_code == 302


def _import(person, root):
    columns = {"id": "id", "text": "text", "answer": "key", "rater_id": "rater", "rating": "rating"}
    for owner, job in [(root, "import"), (person, "read")]:
        file = SimpleUploadedFile("ratings.csv", RATINGS.encode())
        mapping = (
            Mapping(set="sheet", show=["zone"], **columns) if owner is root else Mapping(set="")
        )
        jobs.ImportJob(jobs.receive(file, owner=owner, job=job, mapping=mapping).pk).work()
    assert Decision.objects.filter(player__name=RATER).count() == 2


def _import_other_shapes(root):
    votes = {"spam": "n_spam", "fine": "n_fine"}
    several = {"multi_label": True, "answer": ["insult", "threat"], "raters": ["rater-two"]}
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "shapes.csv")).write_text(SHAPES)
        for mapping in (
            Mapping(set="votes", id="id", text="text", votes=votes, scores=["scorer"]),
            Mapping(set="harms", id="id", text="text", context="before", **several),
        ):
            import_file(path, mapping, by=root)
    CaseSet.objects.filter(slug="votes").update(prevalence=0.01, max_error=0.1)


def _audit(root, auditor):
    """The second rater is ana, in two sets. One of her decisions is wrong."""
    sheet = CaseSet.objects.get(slug="sheet")
    pairs = {"account": ("rater-two", "ana"), "rater": ("rater-two", "harms/rater-two")}
    raters.link(case_set=sheet, pairs=pairs)
    terms = {"size": 2, "by": ["player"], "seed": 1, "auditors": [auditor], "created_by": root}
    audit = sampling.draw(case_set=sheet, name="Monday", **terms)
    run = auditing.start(audit=audit, user=auditor)
    while episode := runs.next_episode(run=run):
        cast.label(episode, episode.case.verdict)
    wrong = Decision.objects.get(player__name="rater-two", correct=False, case__case_set=sheet)
    disputes.dispute(decision=wrong, reason="It was a real prize.")


def _evaluate(case_set):
    with ModelServer() as model:
        model.script = [says(SEARCH, reasoning="Look it up."), model.usual]
        model.script.append(fails(400, "Filtered.", "content_filter"))
        Endpoint.objects.create(name="mock", base_url=model.url)
        arguments = [
            "--set",
            case_set.slug,
            "--model",
            "small",
            "--endpoint",
            "mock",
            "--limit",
            "2",
        ]
        call_command(
            "evaluate", *arguments, "--concurrency=1", stdout=StringIO(), stderr=StringIO()
        )
    assert Episode.objects.filter(run__evaluation__isnull=False, status="finished").count() == 2


def _tune(person, run):
    case_set = run.run.case_set
    base = case_set.policy.versions.get(number=2)
    Draft.objects.create(case_set=case_set, author=person, based_on=base, policy=f"## A\n{TEXT}")
    base.policy.versions.create(based_on=base, name=base.name, clauses=base.clauses[:1])
    Experiment.objects.create(author=person, start=run, before=run, after=run, split="tune")
    Look.objects.create(case_set=case_set, by=person)


def _try_a_model(person, case_set):
    form = EvaluationForm({"set": case_set.slug, "agent": "model", "model": "small"})
    assert form.is_valid(), form.errors
    form.try_out(by=person, for_workers=False)


def _simulate(person):
    """Returns one that is paused half-way."""
    setup = {"owner": person, "preset": "classic", "changes": {"steps": 10}}
    own = play.start(player=person.player, seed=7, **setup)
    while (own := work(own)).is_open:
        flags = [{"account_id": 3, "confidence": 0.5}]
        play.review(simulation=own, action=InfoNetAction(flags=flags, reasoning=TEXT))
    detector = play.heuristic("most-cited")
    with tempfile.TemporaryDirectory() as folder, override_settings(MOOT_TEXT_BANK=folder):
        write_bank(Path(folder), "A post from the bank.")
        batch = batches.start(player=detector, first_seed=7, episodes=1, **setup)
    work(*batches.refill(batch.pk))
    paused = work(play.start(player=detector, seed=7, speed=10, evades=True, **setup), slices=6)
    return play.control(simulation=paused, do="pause")


def _lock_out(person, root):
    client_of(None).post("/account/sign-in/", {"username": PERSON, "password": "forgotten"})
    choice = {"action": "make_password_link", "_selected_action": person.pk}
    client_of(root).post("/admin/players/user/", choice)
