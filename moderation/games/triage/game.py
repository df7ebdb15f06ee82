from moderation.games.base import Game
from moderation.games.triage import moves
from moderation.games.triage.baselines import TriageBaselines
from moderation.games.triage.board import TriageBoard
from moderation.games.triage.curation import TriageCuration
from moderation.games.triage.importing import TriageImporting
from moderation.games.triage.key import DETAILS, QueueKey
from moderation.games.triage.prompt import TriagePrompt
from moderation.games.triage.ruling import TriageRulings
from moderation.models import CaseSet
from moderation.rules import triage
from moderation.rules.errors import ErrorKind
from moderation.rules.messages import TriageAction, TriageObservation, TriageState


class Triage(Game):
    description = "Approve, flag or block a message, or each message of a queue."
    fixed_verdicts = triage.DECISIONS
    allowed_verdicts = ("APPROVE",)
    verdict_names = {each: each.capitalize() for each in triage.DECISIONS}
    key = QueueKey
    action, observation, verdict_field = TriageAction, TriageObservation, "decision"
    state = TriageState
    detail_fields = tuple(DETAILS)
    has_queues = has_post_metadata = True

    baselines = TriageBaselines()
    board = TriageBoard()
    curation = TriageCuration()
    importing = TriageImporting()
    prompt = TriagePrompt()
    ruling = TriageRulings()
    move = staticmethod(moves.move)
    observe = staticmethod(moves.observe)

    def error_in(self, case_set: CaseSet, verdict: str, expected: str) -> ErrorKind | None:
        return triage.classify(triage.Answer(verdict), triage.Key(expected))
