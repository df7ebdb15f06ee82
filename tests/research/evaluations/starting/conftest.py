from io import StringIO

import pytest
from django.core.management import call_command

from players.models import Endpoint
from precedents.curation import publish_policy
from tests.support import cast
from tests.support.model_server import says

SPAM = "ads = spam"


@pytest.fixture
def inbox(db, model, settings):
    """Thirty posts of which every third is spam, and a model that finds them all fine."""
    settings.MOOT_MODEL_TRIES, model.usual = 1, says("fine")
    Endpoint.objects.create(name="mock", base_url=model.url, input_price=1, output_price=10)
    labels = {"labels": ["fine", SPAM], "allowed_labels": ["fine"]}
    case_set = cast.make_set(cast.make_policy(), "inbox", task="label", **labels)
    for number in range(30):
        cast.make_label_case(case_set, "fine" if number % 3 else SPAM, text=f"Post {number}.")
    return case_set


@pytest.fixture
def evaluate(inbox):
    def command(*arguments, who=("--model", "small"), on="inbox"):
        command.out, command.err = StringIO(), StringIO()
        streams = {"stdout": command.out, "stderr": command.err}
        call_command("evaluate", "--set", on, *who, *map(str, arguments), **streams)
        return command.out.getvalue()

    return command


def reword(policy):
    policy.clauses.filter(key="spam").update(text="A new rule on spam.")
    publish_policy(policy=policy, by=None)
