"""Evaluations from the page, on real workers."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from moderation.importing.jobs import receive
from moderation.importing.mapping import Mapping
from moderation.models import CaseSet, Decision, Import
from players.models import Endpoint, User
from research.evaluations.forms import DEFAULTS, EvaluationForm
from research.models import Evaluation
from tests.research.evaluations.test_evaluating import more_cases
from tests.support.model_server import KEY, VERDICT, says
from tests.support.processes import eventually, shared_environment, whole

FIELDS = {**DEFAULTS, "set": "drill", "agent": "model", "model": "small", "concurrency": 1}


@pytest.fixture
def queued(own_processes, model, case):
    more_cases(case, 2)
    Endpoint.objects.create(name="mock", base_url=model.url, key_variable="MOOT_KEY_MOCK")
    form = EvaluationForm(FIELDS)
    assert not form.errors
    return form.start(by=None, for_workers=True)[0]


def status():
    return Evaluation.objects.get().status


@pytest.mark.slow
def test_a_restarted_server_carries_on(queued, model):
    model.script = [says(VERDICT), 60]
    environment = shared_environment(MOOT_KEY_MOCK=KEY)
    with whole(environment) as first:
        eventually(lambda: len(model.requests) >= 2)
    assert first.returncode == first.worker.returncode == 0
    with whole(environment):
        eventually(lambda: status() == "finished")
    assert (Decision.objects.count(), len(model.requests)) == (3, 4)


@pytest.mark.slow
def test_an_import_does_not_wait_for_evaluations(queued, model, root):
    model.script = [600] * 5
    for _ in range(4):
        form = EvaluationForm(FIELDS)
        assert form.is_valid()
        form.start(by=None, for_workers=True, fresh=True)
    with whole(shared_environment(MOOT_KEY_MOCK=KEY)):
        eventually(lambda: model.busy == 4)
        file = SimpleUploadedFile("rows.csv", b"text,key\nHello,fine\nPay up,spam\n")
        mapping = Mapping(set="new", text="text", answer="key")
        receive(file, owner=root, job=Import.Job.IMPORT, mapping=mapping)
        eventually(CaseSet.objects.filter(slug="new").exists)
        assert len(model.requests) == 4


@pytest.mark.parametrize(
    ("role", "research", "endpoints"),
    [("moderator", 403, 403), ("curator", 403, 403), ("researcher", 200, 403), ("admin", 200, 200)],
)
def test_who_may_run_models_and_configure_endpoints(db, signed_in, role, research, endpoints):
    client = signed_in(User.objects.create_user("someone", role=role))
    assert client.get("/research/").status_code == research
    assert client.get("/admin/players/endpoint/add/", follow=True).status_code == endpoints


def test_an_endpoint_takes_no_key_and_no_other_secret(root, signed_in):
    for fields in [
        {"base_url": "http://127.0.0.1/v1", "key_variable": "MOOT_SECRET_KEY"},
        {"base_url": "http://127.0.0.1/v1", "key_variable": KEY},
        {"base_url": f"http://127.0.0.1/v1?key={KEY}"},
    ]:
        response = signed_in(root).post("/admin/players/endpoint/add/", {"name": "x", **fields})
        assert "errorlist" in response.text
    assert not Endpoint.objects.exists()
