import pytest

from moderation.games.base import Game
from moderation.models import CaseSet


class Plain(Game):
    fixed_verdicts = ("keep", "hide")


@pytest.fixture
def plain_set(monkeypatch):
    monkeypatch.setattr(CaseSet, "game", Plain("plain"))
    return CaseSet(name="Plain")
