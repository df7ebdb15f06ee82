"""A small set, and a stand-in model whose answers follow the policy that it is given."""

import json
import tempfile
from pathlib import Path

from moderation.importing.importer import import_file
from moderation.importing.mapping import Mapping
from moderation.models import CaseSet
from moderation.splits import split_of
from research.evaluations.forms import DEFAULTS, EvaluationForm
from research.evaluations.jobs import EvaluationJob
from research.evaluations.trials.jobs import TrialJob
from tests.support.model_server import says
from tests.support.processes import eventually

POLICY = """# Market rules

## Payment

Asking for a wire transfer is a scam.

## Manners

Be polite to buyers."""
REWORDED = POLICY.replace("a wire transfer", "a wire transfer, a voucher or cash")
POSTS = [
    ("Pay by wire", "scam"),
    ("Pay by voucher", "scam"),
    ("Send me a voucher", "scam"),
    ("Is cash fine at pickup", "fine"),
]


def _ids(split):
    return [f"c{n}" for n in range(40) if split_of(f"c{n}") == split][: len(POSTS)]


TUNE, TEST = _ids("tune"), _ids("test")


def make_set(by, policy=POLICY, slug="chat"):
    """Each split has each of the posts, and the tune split's come first."""
    rows = [
        f"{key},{text} ({key}),{label}"
        for key, (text, label) in zip(TUNE + TEST, POSTS * 2, strict=True)
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cases.csv")
        path.write_text("\n".join(["id,text,key", *rows]))
        columns = {"id": "id", "text": "text", "answer": "key"}
        import_file(path, Mapping(set=slug, policy=policy, **columns), by=by)
    return CaseSet.objects.get(slug=slug)


def reads_the_policy(request):
    """A word in both the policy and the post is there twice."""
    sent = json.dumps(request["messages"])
    found = [word for word in ("wire", "voucher", "cash") if sent.count(word) > 1]
    reason = f"The policy names {found[0]}." if found else "Nothing forbids it."
    return says(json.dumps({"label": "scam" if found else "fine", "reason": reason}))


def start_run(case_set, by, **settings):
    data = {"set": case_set.slug, "agent": "model", "model": "small", "endpoint": "mock"}
    form = EvaluationForm({**DEFAULTS, **data, "concurrency": 1, **settings})
    assert not form.errors
    return form.start(by=by, for_workers=True)[0]


def work():
    for job in EvaluationJob, TrialJob:
        for pk in job.pending.order_by("pk").values_list("pk", flat=True):
            job(pk).work()
    # The worker of another test's server may have taken one first.
    eventually(lambda: not (EvaluationJob.pending.exists() or TrialJob.pending.exists()))
