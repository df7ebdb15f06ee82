"""A decision as one flat row, the same in the API and in every export."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from moderation.games.base import Game
from moderation.models import Case, CaseRevision, Decision, Episode, Run, Step, VoteCount
from moderation.rules.errors import ErrorKind
from moderation.splits import split_of
from moderation.threads import thread_of
from moot.lib.keysets import settled_up_to
from moot.lib.writes import staging
from players.models import Player
from precedents.models import Labeller, PolicyVersion
from research.exports.columns import DecisionRow
from research.exports.ordering import leading
from research.models import Call

Row = dict[str, Any]
_FIRST_BATCH, _LARGEST_BATCH, _CHARACTERS_A_BATCH = 20, 900, 1_000_000
_DECISION_FIELDS = ("attempt", "action", "clause", "reason", "confidence", "seconds", "position")
_GRADES = {"expected": "", "expected_clause": "", "correct": None, "error": "", "score": None}
_EPISODE_FIELDS = ("run", "revision", "policy_version", "status", "step_count")


@dataclass(frozen=True)
class Reader:
    pseudonyms: bool = False
    # A player's own view has no hidden column, and no key that the desk has not shown them.
    as_player: bool = False

    def batches(self, decisions: QuerySet[Decision]) -> Iterator[list[Row]]:
        """Those stored by now, in batches that are small however long the posts are."""
        last, size = 0, _FIRST_BATCH
        decisions = decisions.filter(pk__lte=settled_up_to(Decision) or 0).order_by("pk")
        if staged := staging.range_of(Decision):  # Or they would join midway, once published.
            decisions = decisions.exclude(pk__range=staged)
        if first := leading(decisions):
            yield self.rows(first)
            decisions = decisions.exclude(pk__in=first)
        # Ids are read far ahead, since a filter can make the database sort all that match.
        while ids := list(decisions.filter(pk__gt=last).values_list("pk", flat=True)[:100_000]):
            last = ids[-1]
            while ids:
                rows, ids = self.rows(ids[:size]), ids[size:]
                yield rows
                characters = sum(map(_characters_in, rows))
                fitting = len(rows) * _CHARACTERS_A_BATCH // (characters + 1)
                size = max(1, min(_LARGEST_BATCH, 2 * size, fitting))

    def rows(self, ids: Sequence[int]) -> list[Row]:
        fields = [*_DECISION_FIELDS, *_GRADES, "id", "episode", "case", "details", "decided_at"]
        fields += ["model_score", "group", *(f"episode__{name}" for name in _EPISODE_FIELDS)]
        decisions = list(Decision.objects.filter(pk__in=ids).order_by("pk").values(*fields))

        def named(name: str) -> set[Any]:
            return {decision[name] for decision in decisions}

        runs = Run.objects.select_related("player", "case_set").defer("plan")
        runs = runs.annotate(is_aside=Exists(Run.objects.set_aside().filter(pk=OuterRef("pk"))))
        cases = Case.objects.filter(pk__in=named("case")).order_by()
        revisions = CaseRevision.objects.filter(pk__in=named("episode__revision"))
        versions = PolicyVersion.objects.filter(pk__in=named("episode__policy_version"))
        related = _Related(
            runs={pk: self._of_run(run) for pk, run in runs.in_bulk(named("episode__run")).items()},
            cases=_by_pk(cases, "key", "metadata", "revision__answer_key", "curated_answers"),
            revisions=_by_pk(revisions, "number", "difficulty", "posts"),
            versions=_by_pk(versions, "policy__slug", "number"),
            steps=_steps({d["episode"] for d in decisions if d["episode__step_count"]}),
            kinds=_kinds({d["episode"] for d in decisions if d["confidence"] is not None}),
            votes=_votes(named("case")),
        )
        return [self._row(decision, related) for decision in decisions]

    def _of_run(self, run: Any) -> Row:
        player, case_set = run.player, run.case_set
        return {
            "game": case_set.game,
            "run_id": run.pk,
            "set": case_set.slug,
            "task": case_set.task,
            "player": player.public_name if self.pseudonyms else player.name,
            "player_kind": player.kind,
            "excluded": run.excluded,
            "mode": "imported" if player.source == Player.Source.IMPORT else run.mode,
            "key_labelled_by": case_set.labelled_by if run.shows_feedback else "",
            "player_id": player.pk,
            "set_aside": run.is_aside or not run.shows_feedback,
            "set_labels": case_set.labels,
            "allowed_labels": case_set.allowed_labels,
            "ordinal": case_set.ordinal,
            "multi_label": case_set.multi_label,
        }

    def _row(self, decision: Row, related: "_Related") -> Row:
        run, position = related.runs[decision["episode__run"]], decision["position"]
        case_id, metadata, key_now, curated = related.cases[decision["case"]]
        number, difficulty, posts = related.revisions[decision["episode__revision"]]
        policy, version = related.versions[decision["episode__policy_version"]]
        game, details = run["game"], decision["details"]
        steps = related.steps.get(decision["episode"], [])
        unfinished = decision["episode__status"] != Episode.Status.FINISHED
        withheld = not run["key_labelled_by"] or (self.as_player and unfinished)
        now = [] if withheld else game.expected_in(key_now)[position : position + 1]
        kinds = related.kinds.get(decision["episode"], [])
        if len(posts) > 1:
            steps, kinds = steps[position : position + 1], kinds[position : position + 1]
        if not self.pseudonyms:  # A rating's own columns often say who made it.
            metadata = metadata | details.get("metadata", {})
        metadata = dict(sorted(metadata.items()))  # Each database keeps an order of its own.
        row = _COLUMNS | decision | run | (_GRADES if withheld else {})
        key = [row["expected"], row["expected_clause"]] if row["expected"] else now and now[0]
        labeller = Labeller.PEOPLE.value if [position, *key] in curated else run["key_labelled_by"]
        action, is_hidden = decision["action"], withheld or self.as_player
        row |= {
            "decision_id": decision["id"],
            "episode_id": str(decision["episode"]),
            "case_id": case_id,
            "difficulty": difficulty,
            "text": posts[position]["text"],
            "valid": bool(action),
            "blocked": decision["error"] == ErrorKind.BLOCKED,
            "raw_answer": details.get("raw", ""),
            **{name: details.get(name, "") for name in game.detail_fields},
            "expected": row["expected"] or None,
            "expected_now": now[0].verdict if now else None,
            "key_labelled_by": labeller if key else "",
            "policy": policy,
            "policy_version": version,
            "case_revision": number,
            "decided_at": _moment(decision["decided_at"]),
            "group": "" if self.pseudonyms else decision["group"],  # A small team names its people.
            "metadata": {} if is_hidden else metadata,
            "steps": [_step_row(game, step, withheld=withheld) for step in steps],
            "model_categories": details.get("categories", []),
            "confidence_kind": kinds[-1] if kinds and decision["confidence"] is not None else "",
            "split": split_of(case_id).value,
            "policy_draft": None if version else decision["episode__policy_version"],
            "action_labels": game.parts_of(action) if action else None,
            "action_unknown": game.unknown_in(action) if action else None,
            "key_labels": game.parts_of(now[0].verdict) if now else None,
            "key_unknown": game.unknown_in(now[0].verdict) if now else None,
            "thread": thread_of(posts[position]),
            "sensitive": "" if is_hidden else posts[position]["sensitive"],
            "votes": [] if is_hidden else related.votes.get(decision["case"], []),
        }
        return {name: row[name] for name in _COLUMNS}


_COLUMNS: Row = dict.fromkeys(DecisionRow.model_fields, "")  # Those of another task stay empty.


@dataclass(frozen=True)
class _Related:
    runs: dict[int, Row]
    cases: dict[int, Any]
    revisions: dict[int, Any]
    versions: dict[int, Any]
    steps: dict[Any, list[Row]]
    kinds: dict[Any, list[str]]
    votes: dict[int, list[Row]]


def _characters_in(row: Row) -> int:
    return len(row["text"]) + len(row["reason"]) + sum(len(each["text"]) for each in row["thread"])


def _by_pk(records: QuerySet[Any], *fields: str) -> dict[int, Any]:
    return {row[0]: row[1:] for row in records.values_list("pk", *fields)}


def _steps(episodes: set[Any]) -> dict[Any, list[Any]]:
    steps = defaultdict(list)
    stored = Step.objects.filter(episode__in=episodes).order_by("episode", "number")
    for step in stored.values("episode", "number", "action", "precedents", "reward", "taken_at"):
        steps[step["episode"]].append(step)
    return steps


def _votes(cases: set[int]) -> dict[int, list[Row]]:
    votes = defaultdict(list)
    stored = VoteCount.objects.filter(case__in=cases).values_list("case", "verdict", "count")
    for case, label, count in sorted(stored):
        votes[case].append({"label": label, "count": count})
    return votes


def _kinds(episodes: set[Any]) -> dict[Any, list[str]]:
    """The kind of confidence at each step, if it has one. A call without a kind stated its own."""
    kinds = defaultdict(list)
    answered = Call.objects.filter(episode__in=episodes, error="")
    for episode, kind in answered.values_list("episode", "confidence_kind"):
        kinds[episode].append(kind or Call.ConfidenceKind.STATED.value)
    return kinds


def _step_row(game: Game, step: Row, *, withheld: bool) -> Row:
    return {
        "number": step["number"],
        "action": game.action_name(step["action"]),
        "query": step["action"].get("query", ""),
        "precedents": [each["case_id"] for each in step["precedents"]],
        "reward": None if withheld else step["reward"],
        "taken_at": _moment(step["taken_at"]),
    }


def _moment(moment: Any) -> str:
    return str(moment.isoformat(timespec="microseconds"))
