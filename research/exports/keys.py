"""A set's answer keys as chat examples: the prompt that `evaluate` sends, and the key as reply."""

import re
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpResponseBase

from moderation import disclosures, play, runs, secrecy, splits
from moderation.games.parts import prompt
from moderation.models import Case, CaseSet, Run
from moot.lib.downloads.streaming import download
from players.activity.middleware import described
from players.models import Player, User
from research.exports import chat
from research.exports.batches import Row
from research.exports.formats import FORMATS, json_lines
from research.exports.selection import Selection

FORMAT = "sft-keys"
_CASES_AT_ONCE = 50  # Each of their posts repeats the policy.


def cases_of(case_set: CaseSet, selection: Selection) -> QuerySet[Case]:
    """Those with a key that an agent can be dealt, so none that an exam depends on."""
    given = selection.model_dump(exclude_none=True, include=set(Selection.model_fields))
    if others := sorted(given.keys() - {"set", "split"}):
        raise ValidationError(f"{others[0]} chooses decisions, and {FORMAT} holds none.")
    cases = Case.objects.for_practice().filter(
        case_set=case_set, revision__answer_key__isnull=False
    )
    return splits.only(selection.split, cases) if selection.split else cases


def keys_file(case_set: CaseSet, selection: Selection, *, user: User) -> HttpResponseBase:
    secrecy.check_set(user, case_set)
    cases = cases_of(case_set, selection)
    ids = ids_of(cases)  # Read first, so that no case joins the file without being recorded.
    disclosures.record(user, cases.values("pk"))
    name = "-".join(filter(None, [case_set.slug, "keys", selection.split]))
    pieces = json_lines(batches(case_set, ids))
    file = download(pieces, f"{name}.{FORMATS['sft'].suffix}", FORMATS["sft"].content_type)
    return described(file, format=FORMAT, set=case_set.pk, split=selection.split)


def ids_of(cases: QuerySet[Case]) -> list[int]:
    return list(cases.order_by("pk").values_list("pk", flat=True))


def batches(case_set: CaseSet, ids: list[int]) -> Iterator[list[Row]]:
    case_set = CaseSet.objects.select_related("policy__current", "rubric").get(pk=case_set.pk)
    game, run = case_set.game, Run(player=Player(), case_set=case_set)
    may_search = game.offers_search(case_set)
    instructions = game.prompt.instructions(case_set, game.grading(case_set), may_search=may_search)
    precedents = set(case_set.policy.precedents.values_list("key", flat=True))
    for at in range(0, len(ids), _CASES_AT_ONCE):
        page = case_set.cases.filter(pk__in=ids[at : at + _CASES_AT_ONCE]).order_by("pk")
        cases = page.select_related("revision")
        yield [row for case in cases for row in _examples(case, run, instructions, precedents)]


def _examples(case: Case, run: Run, instructions: str, precedents: set[str]) -> Iterator[Row]:
    """One for each post, from an episode that is played by the key and never stored."""
    game = run.case_set.game
    episode = runs.new_episode(run=run, case=case, case_set=run.case_set)
    if not (key := game.key.parse(episode.revision.answer_key)):  # Edited since it was chosen.
        return
    for position, (verdict, clause) in enumerate(key.expected):
        if game.unknown_in(verdict):  # It would teach that the label does not apply.
            return
        current = game.ruling.current(case, position)
        details: dict[str, Any] = {name: current[name] for name in game.detail_fields}
        reason = _without_citations(key.explanation_of(position), precedents)
        answer = {"action": verdict, "clause": clause, "reason": reason}
        seen = play.observe(episode)
        yield {
            "messages": [*prompt.messages(instructions, seen), chat.reply(game, answer | details)],
            "set": run.case_set.slug,
            "case_id": case.key,
            "position": position,
            "split": splits.split_of(case.key).value,
            "difficulty": episode.revision.difficulty,
            "key_labelled_by": str(case.labeller_of(verdict, clause, position)),
            "policy_version": episode.policy_version.number,
            "has_image": bool(seen.image),
        }
        if position + 1 < len(key.expected):
            move = game.move(episode, game.answer(verdict, **details))
            episode.history += filter(None, [move.step])
            episode.decided += filter(None, [move.decision])
            episode.step_count += 1


def _without_citations(explanation: str, precedents: set[str]) -> str:
    """The prompt shows no precedent, so a sentence that names one would teach making them up."""
    sentences = re.split(r"(?<=[.!?])(?=\s)|(?<=[。！？])", explanation)
    kept = (s for s in sentences if precedents.isdisjoint(re.findall(r"[\w-]+", s, re.ASCII)))
    return "".join(kept).strip()
