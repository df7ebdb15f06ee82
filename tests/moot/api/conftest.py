import pytest
from django.test import Client

from players.people import tokens


@pytest.fixture
def api():
    """A client with a token of this user's."""

    def client_of(user, scope="full"):
        secret = tokens.issue(user=user, name="test", scope=scope)
        return Client(headers={"Authorization": f"Bearer {secret}"}, enforce_csrf_checks=True)

    return client_of


def everything(client, path, between=lambda: None):
    items = []
    while path:
        page = client.get(path).json()
        items, path = items + page["items"], page["next"]
        between()
    return items
