"""Compares a table's ratings with those that are stored, and keeps the new and the corrected."""

import json
from collections import defaultdict
from itertools import chain
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import TextField
from django.db.models.functions import Cast

from moderation.curation.faults import quoted
from moderation.importing.faults import listed
from moderation.importing.planning.attempts import Answer, Attempts, Stored, minute_of
from moderation.importing.planning.plan import Plan, PlannedCase, PlannedRater
from moderation.importing.proposal import Layout, Rating
from moderation.importing.raters import DATED, RUN_NAME, ErasedRaters, looks_like_a_model, rater_key
from moderation.models import Decision
from moderation.rules.taxonomy import folded
from moot.lib.plurals import counted
from players.models import Player

_KINDS = {"human": "a person", "agent": "a model"}
_REMARKS = ("reason", "confidence", "model_score")


class RatingPlanner:
    def __init__(self, plan: Plan, layout: Layout) -> None:
        self._plan, self._layout, self._counts = plan, layout, plan.counts["ratings"]
        self._answers, self._other_scores = plan.answers, 0
        plan.raters = [PlannedRater(name, kind) for name, kind in layout.raters.items()]
        if not plan.target.is_new:
            self._find_players()
        self._erased = ErasedRaters(plan.case_set)
        self._left_out = {
            index
            for index, rater in enumerate(plan.raters)
            if not rater.player_id and rater.name in self._erased
        }

    def without_erased(self, ratings: list[Rating]) -> list[Rating]:
        return [r for r in ratings if r.rater not in self._left_out] if self._left_out else ratings

    def attach(self, cases: list[PlannedCase], ratings: list[list[Rating]]) -> None:
        """Give each case those of its ratings that are new, or that correct a stored one."""
        stored = self._stored([case.before.pk for case in cases if case.before])
        self._count([*chain.from_iterable(ratings)])
        # Plain ratings that are equal are one object, and if they stay so it is pickled once.
        firsts: dict[int, tuple[int, tuple[Any, ...]]] = {}
        for case, its_ratings in zip(cases, ratings, strict=True):
            known = stored[case.before.pk] if case.before else {}
            if not known and len({each.rater for each in its_ratings}) == len(its_ratings):
                case.ratings = [firsts.setdefault(id(r), (1, tuple(r))) for r in its_ratings]
                self._counts["added"] += len(its_ratings)
                continue
            by_rater: dict[int, Attempts] = {}
            for rating in its_ratings:
                rater = self._plan.raters[rating.rater]
                if (attempts := by_rater.get(rating.rater)) is None:
                    attempts = by_rater[rating.rater] = Attempts(
                        known.get(rater.player_id or 0, [])
                    )
                    if known and not rater.player_id and rater.kind == "human":
                        erased = self._erased.unrecognisable & known.keys()
                        theirs = {pk: known[pk][0].answer for pk in erased}
                        self._erased.compare(rater.name, _answer_of(rating), theirs)
                self._counts[self._place(case, rating, attempts)] += 1

    def _count(self, ratings: list[Rating]) -> None:
        for rating in ratings:
            rater = self._plan.raters[rating.rater]
            rater.ratings += 1
            rater.invalid += not rating.action
        self._plan.period.count(ratings)

    def _place(self, case: PlannedCase, rating: Rating, attempts: Attempts) -> str:
        """Returns what it counts as."""
        answer, noted = _answer_of(rating), self._plan.period.noted
        minute, outcome, attempt = minute_of(rating.decided_at), "changed", 0
        if (given := attempts.given.get(minute)) is None:  # The occasion's first in the file.
            update = self._plan.target.may_replace
            if earlier := attempts.about(rating, answer, self._answers, update):
                rating = self._completed(rating, earlier[0])
                answer = rating.action or answer
                if corrected := self._correction(rating, answer, earlier):
                    rating, outcome = self._stamped(corrected, earlier[0]), "corrected"
                    case.corrected += [each.episode for each in earlier]
                    attempt, earlier = attempts.replace(earlier), []
            else:
                outcome = "added"
                noted["again"] += bool(attempts.last)
            given = attempts.given[minute] = {each.answer for each in earlier}
            if same := next((each for each in earlier if each.answer == answer), None):
                return self._restamp(case, rating, same)
        elif answer in given:
            noted["repeated"] += not attempts.stored
            return "unchanged"
        given.add(answer)
        if not attempt:
            attempt = attempts.last = attempts.last + 1
        case.ratings.append((attempt, tuple(rating)))
        return outcome

    def _stamped(self, rating: Rating, stored: Stored) -> Rating:
        """With the stored time and group, unless the file may give others."""
        group = stored.group or rating.group
        if self._plan.target.may_replace:
            group = rating.group or stored.group
        self._plan.period.noted["regrouped"] += rating.group not in {"", group}
        time = stored.decided_at if stored.is_dated else rating.decided_at
        return rating._replace(decided_at=time, group=group)

    def _restamp(self, case: PlannedCase, rating: Rating, stored: Stored) -> str:
        """A stored rating gains a time or a group in place, so audits still know it by its id."""
        rating = self._stamped(rating, stored)
        time = rating.decided_at or stored.decided_at
        if (time, rating.group) == (stored.decided_at, stored.group):
            return "unchanged"
        details = json.loads(stored.details) | ({DATED: True} if rating.decided_at else {})
        case.restamped.append((stored.episode, time, rating.group, details))
        return "corrected"

    def finish(self) -> None:
        plan, counts, note = self._plan, self._counts, self._plan.notes.append
        self._erased.refuse_duplicates()
        if counts["corrected"]:
            plan.require_set_editor("correct an existing set's ratings")
        idle = {index: rater.name for index, rater in enumerate(plan.raters) if not rater.ratings}
        if erased := [idle.pop(index) for index in sorted(self._left_out)]:
            note(f"Left out: the ratings of {listed(erased)}, who was erased from this set.")
        if idle:
            note(f"No rating was found for {listed(idle.values())}.")
        if self._layout.has_real_decisions:
            plan.notes += plan.period.notes()
        if counts["unchanged"] and self._layout.has_remarks and not plan.target.may_replace:
            note(
                "Ratings that are already there keep the reasons and confidences they had. "
                "--update changes them."
            )
        if self._other_scores:
            note(
                f"Left as stored: {counted(self._other_scores, 'score')} that the file gives "
                "differently. --update changes them."
            )
        if later := counts["changed"]:
            note(
                f"Kept as a later attempt: {counted(later, 'rating')} of a case that the rater had "
                "already rated differently. Comparisons count only the first. To correct a rating, "
                "give it as the rater's first in the file, with --update."
            )
        for rater in plan.raters:
            if not rater.player_id and rater.kind == "human" and looks_like_a_model(rater.name):
                note(f"{quoted(rater.name)} is counted as a person, but is named like a model.")

    def _find_players(self) -> None:
        by_key = {rater_key(rater.name): rater for rater in self._plan.raters}
        runs = self._plan.case_set.runs.filter(name=RUN_NAME, player__source=Player.Source.IMPORT)
        columns = ("pk", "player", "player__name", "player__kind")
        for run_id, player_id, name, kind in runs.values_list(*columns):
            if rater := by_key.get(rater_key(name)):
                if kind != rater.kind:
                    raise ValidationError(
                        f"{quoted(name)} was imported as {_KINDS[kind]}, and is now given as "
                        f"{_KINDS[rater.kind]}. To correct that, import into a new set."
                    )
                rater.player_id, rater.run_id, rater.name = player_id, run_id, name

    def _stored(self, case_ids: list[int]) -> dict[int, dict[int, list[Stored]]]:
        """Each attempt in order, by case and then by player."""
        stored: dict[int, dict[int, list[Stored]]] = defaultdict(dict)
        players = {each.player_id for each in self._plan.raters if each.player_id}
        if case_ids and self._plan.raters and (players := players | self._erased.unrecognisable):
            decisions = Decision.objects.filter(case__in=case_ids).order_by("attempt")
            # As text, so that only the invalid and the dated ones are parsed.
            columns = ("case", "player", Cast("details", TextField()), *Stored._fields[1:-2])
            for case, player, details, action, *rest in decisions.values_list(*columns):
                if player in players:
                    action = self._answers.kept(action)
                    raw = "" if action else json.loads(details)["raw"]
                    # An answer that was invalid may have become a label, and is still the same.
                    answer = action or self._layout.read_label(raw) or (folded(raw),)
                    is_dated = DATED in details and DATED in json.loads(details)
                    attempt = Stored._make((answer, action, *rest, is_dated, details))
                    stored[case].setdefault(player, []).append(attempt)
        return stored

    def _completed(self, rating: Rating, stored: Stored) -> Rating:
        """A label that the file leaves unknown stays as stored, except in a later attempt."""
        old, new = stored.action, rating.action
        if not (old and new) or old == new:
            return rating
        if self._answers.conflict(old, new) and not self._plan.target.may_replace:
            return rating
        return rating._replace(action=self._answers.combined(old, new))

    def _correction(self, rating: Rating, answer: Answer, earlier: list[Stored]) -> Rating | None:
        """What replaces the stored ratings, if this differs. An empty cell leaves what is there."""
        stored, old, new = earlier[0], earlier[0].action, rating.action
        fills_in = bool(old and new) and old != new and not self._answers.conflict(old, new)
        if not self._plan.target.may_replace:
            # A correction drops later attempts, which only --update may do.
            if fills_in and len(earlier) == 1:
                return rating._replace(**{name: getattr(stored, name) for name in _REMARKS})
            is_other = rating.model_score not in [None, *(each.model_score for each in earlier)]
            self._other_scores += is_other and any(answer == each.answer for each in earlier)
            return None
        if answer != stored.answer and not fills_in:
            return rating  # The stored reason, confidence and score were for the other answer.
        given = {name: getattr(rating, name) for name in _REMARKS}
        kept = {name: getattr(stored, name) for name, value in given.items() if value in ("", None)}
        if (new, *(given | kept).values()) == stored[1:5]:
            return None
        return rating._replace(**kept)


def _answer_of(rating: Rating) -> Answer:
    return rating.action or (folded(rating.details["raw"]),)
