"""Sessions on a set of cases, for any task."""

from datetime import timedelta
from typing import Annotated, Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone
from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from moderation import play, runs, secrecy
from moderation.catalogue import Catalogue, catalogue_of
from moderation.games import searching
from moderation.games.base import Game
from moderation.games.moves import Move
from moderation.images import storage as images
from moderation.models import Case, CaseSet, Episode, Run
from moot.gateway.callers import Caller
from moot.gateway.protocol import (
    invalid,
    no_such_episode,
    out_of_turn,
    require_open,
    validate,
    validate_reset,
)
from moot.gateway.sessions import Pending, Session

_Name = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]
_SEALED = f"{secrecy.IS_SEALED} Your tokens can play it again when that is over."


class ResetArguments(BaseModel):
    """Flat or under `options`. Others are ignored, since trainers pass whole dataset rows."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    set: _Name | None = Field(default=None, description="A set's slug; the starter set by default.")
    task_id: _Name | None = Field(
        default=None,
        validation_alias=AliasChoices("task_id", "task"),
        description="easy, medium or hard.",
    )
    episode_index: int | None = Field(default=None, description="Wraps around.")
    seed: int | None = Field(default=None, ge=0, description="Added to the index.")
    case_id: _Name | None = None
    run: _Name | None = Field(default=None, max_length=100, description="A run's name or id.")
    episode_id: str | None = Field(default=None, max_length=255, description="Echoed in the state.")


class CaseSession(Session):
    def __init__(self, game: Game, caller: Caller) -> None:
        self._game, self._caller = game, caller
        self._episode: Episode | None = None
        self._alias: str | None = None
        self._runs: dict[tuple[int, str], Run] = {}
        self._default_set = f"starter-{game.name}"

    def reset(self, arguments: dict[str, Any]) -> Pending:
        wanted = validate_reset(ResetArguments, arguments)
        self._caller.check_still_allowed()
        catalogue = self._catalogue(wanted.set)
        case = self._deal(catalogue, wanted)
        run = self._run(catalogue.case_set, wanted.run or "")
        episode = runs.new_episode(run=run, case=case, case_set=catalogue.case_set)
        _index_for_reply(episode)

        def reply() -> Any:
            self._abandon()
            self._episode, self._alias = episode, wanted.episode_id
            return _result(episode, None) | {"reward": 0.0}  # Typed clients declare a float.

        return Pending(reply, Move(episode))

    def step(self, action: Any, request_id: str = "") -> Pending:
        self._caller.check_still_allowed()
        episode = require_open(self._episode)
        self._check_unsealed(episode.case_id)
        _index_for_reply(episode)
        move = play.prepare(episode, validate(self._game.action, action))
        if request_id and move.step:
            move.step.action["request_id"] = request_id

        def reply() -> Any:
            if not move.stored:
                self.resume(str(episode.pk))
                raise out_of_turn("Another request took this step first. Ask for the state.")
            return _result(episode, episode.history[-1].reward)

        return Pending(reply, move)

    def result_of(self, request_id: str) -> dict[str, Any] | None:
        steps = self._episode.history if self._episode else []
        step = next((each for each in steps if each.action.get("request_id") == request_id), None)
        if step is None:
            return None
        then = play.episodes().get(pk=step.episode_id)
        if (then.status, then.step_count) != (Episode.Status.FINISHED, step.number):
            then.status, then.step_count, then.score = Episode.Status.OPEN, step.number, None
        return _result(then, step.reward)

    def state(self) -> BaseModel:
        model = self._game.state
        if (episode := self._episode) is None:
            return model()
        # Each task's state takes the fields that it declares.
        known = {
            "episode_id": self._alias or str(episode.pk),
            "step_count": episode.step_count,
            "run_id": episode.run_id,
            "done": not episode.is_open,
            "task": episode.revision.difficulty,
            "sample_id": episode.case.key,
            "episode_score": episode.score if episode.run.shows_feedback else None,
        }
        return model.model_validate(known)

    def resume(self, episode_id: str) -> None:
        own = play.episodes().filter(
            run__player=self._caller.player, run__case_set__task=self._game.name
        )
        try:
            self._episode = own.get(pk=UUID(episode_id))
        except (ValueError, Episode.DoesNotExist):
            raise no_such_episode() from None
        self._check_unsealed(self._episode.case_id)

    def close(self) -> None:
        self._abandon()
        for (_, name), run in self._runs.items():
            # Another connection may have joined it by its id.
            if not (name or run.episodes.filter(status=Episode.Status.OPEN).exists()):
                runs.close_run(run=run)

    def _deal(self, catalogue: Catalogue, wanted: ResetArguments) -> Case:
        """An index passes over the cases that are sealed from the token's owner."""
        difficulty = wanted.task_id and wanted.task_id.lower()
        index, passed_over = (wanted.episode_index or 0) + (wanted.seed or 0), set[int]()
        while True:
            at = index + len(passed_over)
            case = catalogue.find(key=wanted.case_id, difficulty=difficulty, index=at)
            if case.pk in passed_over:
                raise invalid(_SEALED)
            if not self._is_sealed(case.pk):
                return case
            passed_over.add(case.pk)

    def _is_sealed(self, case_id: int) -> bool:
        token = self._caller.token
        return token is not None and case_id in secrecy.sealed_case_ids(token.user_id)

    def _check_unsealed(self, case_id: int) -> None:
        if self._is_sealed(case_id):
            raise invalid(_SEALED)

    def _abandon(self) -> None:
        if self._episode and self._episode.is_open:
            runs.leave(episode=self._episode, status=Episode.Status.ABANDONED)

    def _catalogue(self, slug: str | None) -> Catalogue:
        catalogue = catalogue_of(slug or self._default_set)
        if catalogue and self._may_play(catalogue.case_set):
            return catalogue
        slugs = [each.slug for each in CaseSet.objects.order_by("pk") if self._may_play(each)]
        if not slugs:
            raise invalid(f"There is no {self._game.name} set that you may play.")
        if slug:
            raise invalid(f"There is no set {slug!r} for you here. Use one of: {', '.join(slugs)}.")
        self._default_set = slugs[0]
        return self._catalogue(slugs[0])

    def _may_play(self, case_set: CaseSet) -> bool:
        allowed = case_set.is_public or self._caller.token is not None
        return allowed and case_set.task == self._game.name and not case_set.retired

    def _run(self, case_set: CaseSet, name: str) -> Run:
        """A run of this session's own, or a named one that outlasts it."""
        known = self._runs.get((case_set.pk, name))
        if known is None or _was_pruned(known):
            player = self._caller.player
            own = player.runs.filter(case_set=case_set)
            if not name:
                run = own.create(player=player, case_set=case_set)
            elif name.isdecimal():
                run = _open_run(own, name)
            else:
                run, _ = own.get_or_create(player=player, case_set=case_set, name=name)
            run.case_set, run.player = case_set, player
            self._runs[case_set.pk, name] = run
        return self._runs[case_set.pk, name]


def _index_for_reply(episode: Episode) -> None:
    """An observation may ask the library, when it is too late to put the work off."""
    searching.is_offered(episode)


def _was_pruned(run: Run) -> bool:
    """`prune` spares the last day, so a busy session's new run costs no query."""
    is_old = timezone.now() - run.started_at > timedelta(days=1)
    return is_old and not Run.objects.filter(pk=run.pk).exists()


def _open_run(own: QuerySet[Run], number: str) -> Run:
    still_open = own.filter(closed_at=None).order_by("-pk")
    if run := still_open.filter(pk=int(number)).first():
        return run
    listed = ", ".join(str(run.pk) for run in still_open[:10]) or "none"
    raise invalid(f"You have no open run {number}. Give a name, or one of: {listed}.")


def _result(episode: Episode, reward: float | None) -> dict[str, Any]:
    seen = play.observe(episode)
    if seen.image:
        seen.image = images.data_url(seen.image)
    return {
        "observation": seen,
        "reward": reward if episode.run.shows_feedback else None,
        "done": not episode.is_open,
    }
