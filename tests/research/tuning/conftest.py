import pytest

from players.models import Endpoint
from tests.research.tuning import market


class Tab:
    """The Policy tab as a browser holds it, with the hidden fields that it was opened with."""

    def __init__(self, client, address="/sets/chat/policy/"):
        self.client = client
        self.open(address)

    def open(self, address="/sets/chat/policy/"):
        self.page = self.client.get(address)
        return self

    def __getitem__(self, name):
        return self.page.context["form"][name].value()

    @property
    def text(self):
        return self.page.text

    def press(self, button, **typed):
        names = [name for name in self.page.context["form"].fields if f'name="{name}"' in self.text]
        return self._post({name: self[name] or "" for name in names} | typed, button)

    def confirm(self, button, **fields):
        return self._post({"revision": self.page.context["revision"], **fields}, button)

    def _post(self, fields, button):
        start = self.page.context["start"]
        address = self.page.request["PATH_INFO"] + (f"?run={start.evaluation.pk}" if start else "")
        self.page = self.client.post(address, {**fields, "do": button}, follow=True)
        return self

    def reload(self):
        return self.open("{PATH_INFO}?{QUERY_STRING}".format(**self.page.request))


@pytest.fixture
def chat(rhea):
    return market.make_set(rhea)


@pytest.fixture
def tab_of(chat, signed_in):
    return lambda user, *address: Tab(signed_in(user), *address)


@pytest.fixture
def reader(model, db):
    Endpoint.objects.create(name="mock", base_url=model.url)
    model.usual = market.reads_the_policy
    return model
