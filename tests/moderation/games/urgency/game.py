from moderation.games.base import Game


class Urgency(Game):
    description = "Say how soon a post needs a moderator."
    fixed_verdicts = ("never", "today", "now")
    allowed_verdicts = ("never",)
