"""The desk. One address shows an episode and takes its actions, as a page or as fragments."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRedirect, push_url, retarget

from moderation import play, runs, secrecy
from moderation.desk import breaks
from moderation.desk.forms import SearchForm
from moderation.desk.summary import mean_of
from moderation.games.moves import Skip
from moderation.games.searching import searches
from moderation.loading import own_episode
from moderation.models import Episode, Run
from moot.lib import memo
from moot.lib.forms.submissions import handles_repeats
from moot.lib.pages import page_with_forms
from players.people.requests import SignedInRequest

_PAGE = "moderation/desk.html"
_UNPROCESSABLE = 422


@handles_repeats  # Each action names its episode and claims its step.
@page_with_forms
@memo.scope()
def desk(request: SignedInRequest, run_id: int, number: int) -> HttpResponse:
    episode = _episode(request, run_id, number)
    if episode.run.shows_feedback:
        secrecy.check_case(request.user, episode.case_id)
    out_of_time = runs.close_if_out_of_time(run=episode.run)
    too_late = request.POST.get("do") == "decide" and episode.run.seconds_left == 0
    if out_of_time or (too_late and episode.status != Episode.Status.FINISHED):
        unsent = " Your last answer came too late, and was not recorded." * too_late
        messages.warning(request, f"The time is up.{unsent}")
        return _advance(request, episode)
    try:
        match request.POST.get("do"):
            case "search" if episode.run.case_set.game.can_search:
                return _search(request, episode)
            case "decide":
                return _decide(request, episode)
            case "skip":
                return _skip(request, episode)
            case "pause" | "resume" as do:
                (breaks.begin if do == "pause" else breaks.end)(episode=episode)
                return (
                    _show(request, _episode(request, run_id, number))
                    if request.htmx
                    else redirect(episode)
                )
            case "next":
                return _advance(request, episode)
    except play.OutdatedError:
        return _outdated(request, _episode(request, run_id, number))
    return _show(request, episode)


def _episode(request: SignedInRequest, run_id: int, number: int) -> Episode:
    if not (episode := own_episode(request.user, run_id, number - 1)):
        raise Http404
    return episode


def _search(request: SignedInRequest, episode: Episode) -> HttpResponse:
    form = SearchForm(request.POST)
    if not episode.is_open:
        raise play.OutdatedError
    if not form.is_valid():
        return _show(request, episode, part="search", search_form=form, status=_UNPROCESSABLE)
    if form.cleaned_data["steps"] != episode.step_count:
        raise play.OutdatedError
    search = episode.run.case_set.game.search(form.cleaned_data["query"])
    try:
        play.act(episode=episode, action=search)
    except ValidationError:
        form.add_error("query", "There are no searches left on this case.")
        return _show(request, episode, part="search", search_form=form, status=_UNPROCESSABLE)
    return _after_step(request, episode, part="search" if episode.is_open else "desk")


def _decide(request: SignedInRequest, episode: Episode) -> HttpResponse:
    form = episode.run.case_set.game.board.form.on(episode, request.POST)
    if not episode.is_open or form.is_outdated(episode):
        raise play.OutdatedError
    if not form.is_valid():
        return _show(request, episode, "verdict", _UNPROCESSABLE, questions=form.as_questions())
    play.act(episode=episode, action=form.action())
    return _after_step(request, episode, part="desk")


def _skip(request: SignedInRequest, episode: Episode) -> HttpResponse:
    """In a queue, only the message that was on the page."""
    length, position = len(episode.revision.posts), episode.step_count + 1
    if episode.is_open and length > 1:
        if request.POST.get("position", str(position)) != str(position):
            return _show(request, episode) if request.htmx else redirect(episode)
        if position < length or episode.decided:
            play.act(episode=episode, action=Skip())
            return _after_step(request, episode, part="desk")
    runs.skip(episode=episode)
    return _advance(request, episode)


def _after_step(request: SignedInRequest, episode: Episode, part: str) -> HttpResponse:
    if not episode.is_open and episode.run.mode == Run.Mode.EXAM:
        return _advance(request, episode)
    return _show(request, episode, part) if request.htmx else redirect(episode)


def _advance(request: SignedInRequest, episode: Episode) -> HttpResponse:
    following = runs.next_episode(run=episode.run)
    url = (following or episode.run).get_absolute_url()
    if not request.htmx:
        return redirect(url)
    if following is None:
        return HttpResponseClientRedirect(url)
    return push_url(_show(request, following), url)


def _outdated(request: SignedInRequest, episode: Episode) -> HttpResponse:
    """Another tab, or an earlier copy of this request, got there first."""
    if not episode.is_open or len(episode.revision.posts) > 1:
        notice = "That was already closed, perhaps in another tab. The first result stands."
        reason = request.POST.get("reason", "")
        # A reason is stored without the space around it, and with its line breaks made alike.
        recorded = any(each.reason.split() == reason.split() for each in episode.decided)
        return _show(request, episode, notice=notice, unsent=None if recorded else reason)
    if request.POST["do"] == "decide":
        form = episode.run.case_set.game.board.form.on(episode, request.POST)
        notice = "The case has moved on in another tab. Look at it, then submit again."
        return _show(request, episode, questions=form.as_questions(), notice=notice)
    query = request.POST.get("query", "").strip()
    if any(search.query == query for search in searches(episode)):
        return _show(request, episode, part="search")
    notice = "You have searched in another tab; its results are below. This search was not sent."
    kept = SearchForm(initial={"query": query})
    return _show(request, episode, part="search", search_form=kept, search_notice=notice)


def _show(
    request: SignedInRequest, episode: Episode, part: str = "desk", status: int = 200, **extra: Any
) -> HttpResponse:
    # The template gets what the player may know, and not the episode, which leads to the key.
    run, number = episode.run, (episode.position or 0) + 1
    board = run.case_set.game.board
    context = {
        "run": run,
        "url": episode.get_absolute_url(),
        "number": number,
        # What is being asked, which a draft belongs to: each post of a queue is another question.
        "question": f"{episode.pk}.{min(episode.step_count, len(episode.revision.posts) - 1)}",
        "is_open": episode.is_open,
        "status": episode.status,
        "difficulty": episode.revision.difficulty,
        "policy": episode.policy_version,
        "seen": play.observe(episode),
        "labelled_by": run.case_set.labelled_by,
        "mean": mean_of(run, request.user) if run.shows_feedback else None,
        # In a closed run, the next case to look at again.
        "following": run.episodes.filter(position=number).first() if run.closed_at else None,
        "board": board,
        "on_break": breaks.is_on_break(episode),
        "reminds": request.user.break_minutes and breaks.are_allowed(run),
        "questions": episode.is_open and board.form.blank_on(episode),
        **board.context(episode),
        **extra,
    }
    if not request.htmx:
        return render(request, _PAGE, context, status=status)
    template = f"{_PAGE}#desk" if part == "desk" else f"moderation/desk/{part}.html"
    return retarget(render(request, template, context, status=status), f"#{part}")
