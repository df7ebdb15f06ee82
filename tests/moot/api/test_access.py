"""Every route, against every role and scope."""

import json
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from moderation.models import CaseSet
from moot.api.root import api as routes
from players.models import Endpoint, Invitation, Player, Team, Token, User
from players.people import invitations
from research.evaluations.forms import DEFAULTS, EvaluationForm
from research.evaluations.jobs import EvaluationJob
from simulation.live import play
from tests.research.tuning import market
from tests.simulation.conftest import work
from tests.simulation.logs import logs
from tests.support.cast import act, begin
from tests.training.audits.sampling.conftest import load  # noqa: F401
from tests.training.audits.weeks import week
from training.audits.sampling.services import draw

JSON = "application/json"
EVERYONE = {"moderator", "curator", "researcher", "admin"}
RESEARCH = {"researcher", "admin"}
ADMINS = {"admin"}
LEADS = {"curator", "admin"}
WATCHERS = RESEARCH | {"curator"}
# Who gets through, where the record is someone else's.
ALLOWED = {
    "GET sets": EVERYONE,
    "GET sets/{slug}": EVERYONE,
    "PATCH sets/{slug}": {"curator", "admin"},
    "GET sets/{slug}/overview": EVERYONE,
    "GET sets/{slug}/cases": WATCHERS,
    "GET sets/{slug}/cases/{id}": WATCHERS,
    "PATCH sets/{slug}/cases/{id}": {"curator", "admin"},
    "POST sets/{slug}/cases/{id}/rulings": {"curator", "admin"},
    "GET sets/{slug}/raters": {"curator", "admin"},
    "POST sets/{slug}/raters/links": {"curator", "admin"},
    "DELETE sets/{slug}/raters/{id}/link": {"curator", "admin"},
    "POST sets/{slug}/audits/forecast": {"curator", "admin"},
    "POST sets/{slug}/audits": {"curator", "admin"},
    "GET sets/{slug}/audits": {"curator", "admin"},
    "GET audits/{id}": {"curator", "admin"},
    "GET audits/{id}/findings": {"curator", "admin"},
    "GET audits/{id}/progress": {"curator", "admin"},
    "PUT audits/{id}/auditors": {"curator", "admin"},
    "POST audits/{id}/close": {"curator", "admin"},
    "GET audits/{id}/cases": {"curator", "admin"},
    "DELETE audits/{id}": {"curator", "admin"},
    "GET sets/{slug}/export": RESEARCH,
    "GET sets/{slug}/comparison": RESEARCH,
    "GET sets/{slug}/scorecard": EVERYONE,
    "GET sets/{slug}/splits": WATCHERS,
    "GET sets/{slug}/draft": WATCHERS,
    "DELETE sets/{slug}/draft": WATCHERS,
    "PUT sets/{slug}/draft": WATCHERS,
    "POST sets/{slug}/draft/trials": RESEARCH,
    "POST sets/{slug}/draft/runs": RESEARCH,
    "GET sets/{slug}/draft/runs": RESEARCH,
    "POST sets/{slug}/draft/catch-up": WATCHERS,
    "POST sets/{slug}/draft/publish": {"curator", "admin"},
    "GET simulations/comparison": RESEARCH,
    **dict.fromkeys(["GET users", "POST users", "GET users/{id}", "PATCH users/{id}"], ADMINS),
    **dict.fromkeys(["GET teams", "POST teams", "GET teams/{id}", "PATCH teams/{id}"], LEADS),
    **dict.fromkeys(["GET invitations", "POST invitations", "DELETE invitations/{id}"], LEADS),
    "GET precedents": EVERYONE,
    "POST imports": WATCHERS,
    "GET imports/{id}": {"admin"},
    "GET players": RESEARCH,
    "GET activity": {"admin"},
    "GET runs": EVERYONE,
    "GET runs/{id}": RESEARCH,
    "GET runs/{id}/export": RESEARCH,
    "GET decisions": EVERYONE,
    "GET decisions/export": RESEARCH,
    "POST evaluations": RESEARCH,
    "GET evaluations/{id}": RESEARCH,
    "GET evaluations": RESEARCH,
    "POST evaluations/{id}/cancel": {"admin"},
    "POST evaluations/{id}/exclude": RESEARCH,
    "POST evaluations/{id}/include": RESEARCH,
    "DELETE evaluations/{id}": {"admin"},
    "POST trials": RESEARCH,
    "GET trials/{id}": RESEARCH,
    "GET run-comparison": RESEARCH,
    "GET run-comparison/cases": RESEARCH,
    "GET simulations": EVERYONE,
    "POST simulations": EVERYONE,
    "GET simulations/{id}": WATCHERS,
    "GET simulations/{id}/export": WATCHERS,
    "POST simulations/{id}/abandon": {"admin"},
    "DELETE simulations/{id}": {"admin"},
    "GET share-logs": WATCHERS,
    "POST share-logs": WATCHERS,
    "GET share-logs/{id}": ADMINS,
    "PATCH share-logs/{id}": ADMINS,
    "DELETE share-logs/{id}": ADMINS,
    "GET share-logs/{id}/export": ADMINS,
    "GET share-logs/{id}/shares": ADMINS,
}


def test_the_table_names_every_route():
    paths = routes.get_openapi_schema()["paths"]
    served = {
        f"{verb.upper()} {path.removeprefix('/api/v1/')}" for path in paths for verb in paths[path]
    }
    assert served == ALLOWED.keys()


@pytest.fixture
def call_on_a_draft(cleo, model):
    """The caller's own draft, on a set that a model has begun to play."""
    Endpoint.objects.create(name="mock", base_url=model.url)

    def call(client, verb, path):
        if not (chat := CaseSet.objects.filter(slug="chat").first()):
            market.start_run(chat := market.make_set(cleo), None)
        draft = client.get("/api/v1/sets/chat/draft").json()
        body = {"revision": draft.get("revision", "")}
        if verb == "PUT":
            body["policy"] = market.REWORDED
        elif path.endswith(("runs", "trials")):
            body = {"run": chat.runs.earliest("pk").pk}
        address = "/api/v1/" + path.format(slug="chat")
        return client.generic(verb, address, json.dumps(body), "application/json")

    return call


@pytest.fixture
def call_on_an_audit(load):  # noqa: F811
    """Each call has an audit of its own."""

    def call(client, verb, path):
        queue = CaseSet.objects.filter(slug="queue").first() or load(week(each=1).rows[:8])
        audit = draw(case_set=queue, name=str(uuid4()), size=1)
        body = {"auditors": []} if path.endswith("auditors") else {"size": 1}
        address = "/api/v1/" + path.format(slug="queue", id=audit.pk)
        return client.generic(verb, address, json.dumps(body), JSON)

    return call


@pytest.fixture
def call_on_a_log(rhea):
    def call(client, verb, path):
        if verb == "POST":
            return client.post(f"/api/v1/{path}", {"file": logs.as_upload()})
        address = "/api/v1/" + path.format(id=logs.analysed(rhea).pk)
        return client.generic(verb, f"{address}?account=a", "" if verb == "GET" else "{}", JSON)

    return call


@pytest.fixture
def call(ana, cleo, rhea, case, api, call_on_a_log, call_on_a_draft, call_on_an_audit):
    def upload(client):
        file = SimpleUploadedFile("cases.csv", b"text,label\nHello,fine\n")
        mapping = '{"set": "new", "text": "text", "answer": "label"}'
        return client.post("/api/v1/imports", {"file": file, "mapping": mapping, "dry_run": True})

    def start_run(seed):
        form = EvaluationForm({**DEFAULTS, "set": "drill", "agent": "random", "seed": seed})
        assert not form.errors
        run = form.start(by=None, for_workers=False)[0].pk
        EvaluationJob(run).work()
        return run

    act(begin(ana, case), "allow_content")
    run, other = start_run(0), start_run(1)
    setup = {"player": play.heuristic("wait"), "preset": "classic", "changes": {"steps": 5}}
    ids = {"runs": run, "evaluations": run, "simulations": work(play.start(owner=ana, **setup)).pk}
    ids["sets"] = case.pk
    ids["imports"] = upload(api(cleo)).json()["id"]
    ids |= {"users": ana.pk, "teams": Team.objects.create(name="Days").pk}
    invitations.invite(invitation=(invited := Invitation()), by=cleo)
    ids["invitations"] = invited.pk
    bodies = {
        "users": {"name": "dee"},
        "teams": {"name": "Nights"},
        "invitations": {"people": ["eve@example.com"]},
        "evaluations": {"set": "drill", "baseline": "random"},
        "simulations": {"detector": "wait"},
        "sets/{slug}/raters/links": {"links": []},
        "trials": {"set": "drill", "model": "small"},
        "sets/{slug}/cases/{id}/rulings": {"verdict": case.verdict, "reason": "It stands."},
    }
    ids["trials"] = api(rhea).post("/api/v1/trials", bodies["trials"], JSON).json()["id"]

    def call(client, route):
        verb, path = route.split()
        address = "/api/v1/" + path.format(slug="drill", id=ids.get(path.split("/")[0]))
        if "/draft" in path:
            return call_on_a_draft(client, verb, path)
        if "audits" in path:
            return call_on_an_audit(client, verb, path)
        if "share-logs" in path:
            return call_on_a_log(client, verb, path)
        if route == "POST imports":
            return upload(client)
        if route in {"POST simulations/{id}/abandon", "DELETE simulations/{id}"}:
            unfinished = play.start(owner=ana, **setup)
            return client.generic(verb, "/api/v1/" + path.format(id=unfinished.pk))
        if path.endswith("/link"):
            rater = Player.objects.create(kind="human", source="import", name="Rater")
            rater.runs.create(case_set=case.case_set)
            return client.delete("/api/v1/" + path.format(slug="drill", id=rater.pk))
        if route == "DELETE evaluations/{id}":
            return client.delete(f"/api/v1/evaluations/{start_run(2)}")
        if path.startswith("run-comparison"):
            return client.get(address, {"first": run, "second": other})
        if route == "DELETE invitations/{id}":
            return client.delete(address)
        if verb == "PATCH":
            return client.patch(address, {}, content_type="application/json")
        if verb == "GET":
            return client.get(address)
        return client.post(address, bodies.get(path, {}), content_type="application/json")

    return call


def statuses(call, client):
    answers = {route: call(client, route) for route in ALLOWED}
    for answer in answers.values():
        assert answer.status_code < 300 or answer.json().keys() == {"code", "message", "faults"}
    return {route: answer.status_code for route, answer in answers.items()}


@pytest.mark.parametrize("role", sorted(EVERYONE))
def test_each_role_and_scope(call, api, signed_in, role):
    user = User.objects.create_user("someone", role=role)
    found = statuses(call, client := api(user))
    assert {route for route in found if found[route] < 300} == {
        r for r in ALLOWED if role in ALLOWED[r]
    }
    assert set(found.values()) <= {200, 201, 202, 204, 403, 404}
    assert set(statuses(call, api(user, "play")).values()) == {403}
    Token.objects.update(revoked_at="2026-01-01T00:00Z")
    for stranger in (client, signed_in(user), Client()):
        assert set(statuses(call, stranger).values()) == {401}


def test_lists_hold_only_ones_own(call, api, ana, ben, rhea):
    for user, counts in [(ben, [0, 0, 0]), (ana, [1, 1, 1]), (rhea, [3, 3, 1])]:
        pages = [
            call(api(user), f"GET {name}").json() for name in ("runs", "decisions", "simulations")
        ]
        assert [page["count"] for page in pages] == [len(page["items"]) for page in pages] == counts
