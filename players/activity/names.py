from django.db.models import Model

from players.models import Player, Token

# The details that are ids, each with where its name is. Higher layers add their own.
NAMED: dict[str, tuple[type[Model], str]] = {
    "token": (Token, "name"),
    "with_token": (Token, "name"),
    "player": (Player, "name"),
    "to": (Player, "name"),
}
