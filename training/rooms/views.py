"""Calibration rooms. One address shows a room and takes the actions of its rounds."""

from typing import Any

from django.core.exceptions import BadRequest, ValidationError
from django.db.models import Count, F, QuerySet
from django.forms import BaseForm
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from moderation import disclosures
from moderation.desk.forms import DecisionForm
from moderation.models import Case
from moot.lib.pages import id_in, page_asked_for, page_with_forms, read_only_page
from players.models import User
from players.people.requests import SignedInRequest
from players.permissions import may_lead
from training.disputes import services as disputes
from training.disputes.forms import RulingForm
from training.models import Room, Round
from training.rooms import services as rooms
from training.rooms import tallies
from training.rooms.forms import CaseChoiceForm, PeopleForm, RemarkForm, RoomForm

_UNPROCESSABLE = 422


@read_only_page
def index(request: SignedInRequest) -> HttpResponse:
    listed = rooms.visible_to(request.user).select_related("lead").annotate(cases=Count("rounds"))
    ordered = listed.order_by(F("closed_at").desc(nulls_first=True), "-pk")
    return render(request, "training/rooms/index.html", {"page": page_asked_for(request, ordered)})


@page_with_forms
def new(request: SignedInRequest) -> HttpResponse:
    by = may_lead.require(request.user)
    case = Case.objects.filter(pk=id_in(request.GET.get("case"))).first()
    form, choice = RoomForm(request.POST or None), CaseChoiceForm(request.POST or None, case=case)
    if form.is_valid() and choice.is_valid():
        title, people = form.cleaned_data["title"], form.cleaned_data["people"]
        chosen = choice.cleaned_data["case"]
        try:
            return redirect(rooms.open_room(title=title, lead=by, people=people, case=chosen))
        except ValidationError as error:
            choice.add_error(None, error)
    context = {"form": form, "choice": choice, "case": case}
    return render(request, "training/rooms/new.html", context)


@page_with_forms
def next_case(request: SignedInRequest, pk: int) -> HttpResponse:
    room = get_object_or_404(rooms.visible_to(may_lead.require(request.user)), pk=pk)
    choice = CaseChoiceForm(request.POST or None, room=room)
    if choice.is_valid():
        try:
            rooms.start_round(room=room, case=choice.cleaned_data["case"])
            return redirect(room)
        except ValidationError as error:
            choice.add_error(None, error)
    return render(request, "training/rooms/next_case.html", {"room": room, "choice": choice})


@page_with_forms
def people(request: SignedInRequest, pk: int) -> HttpResponse:
    room = get_object_or_404(rooms.visible_to(may_lead.require(request.user)), pk=pk)
    form = PeopleForm(request.POST or None)
    if form.is_valid():
        try:
            rooms.add_people(room=room, people=form.cleaned_data["people"])
            return redirect(room)
        except ValidationError as error:
            form.add_error(None, error)
    return render(request, "training/rooms/people.html", {"room": room, "form": form})


@page_with_forms
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    room = get_object_or_404(rooms.visible_to(request.user), pk=pk)
    if request.method != "POST":
        return render(request, "training/rooms/room.html", _room_shown(request, room))
    sent: dict[str, BaseForm] = {}
    try:
        _act(request, room, sent)
    except ValidationError as error:
        room.refresh_from_db()
        return _refuse(request, room, error, sent)
    return redirect(request.get_full_path())


def _act(request: SignedInRequest, room: Room, sent: dict[str, BaseForm]) -> None:
    """The form that was sent is left in `sent`, so that a refusal can show it again."""
    user, data = request.user, request.POST
    if (do := data.get("do")) not in ("vote", "remark"):
        may_lead.require(user)
    if do == "close":
        rooms.close(room=room)
        return
    if not (round := _rounds(room).filter(pk=id_in(data.get("round"))).first()):
        raise ValidationError("That case has been withdrawn.")
    rooms.check_unsealed(user, round)
    match do:
        case "vote":
            vote = sent["vote_form"] = _vote_form(data, round, user)
            _check(vote)
            action, blind = vote.action(), data.get("stage") != "second"
            stored = rooms.vote(round=round, user=user, blind=blind, action=action).decision
            given = (vote.cleaned_data["verdict"].casefold(), vote.cleaned_data["reason"])
            if (stored.action.casefold(), stored.reason) != given:
                del sent["vote_form"]
                raise ValidationError("You had already voted, and that vote stands.")
        case "remark":
            remark = sent["remark_form"] = _remark_form(data, round)
            _check(remark)
            rooms.remark(round=round, user=user, text=remark.cleaned_data["text"])
        case "settle":
            ruling = sent["ruling_form"] = _ruling_form(data, round)
            rooms.settle(round=round, form=ruling, by=user)
            _check(ruling)
        case "reveal":
            rooms.reveal(round=round)
        case "finish":
            rooms.finish(round=round)
        case "withdraw":
            rooms.withdraw(round=round)
        case _:
            raise BadRequest("A room has no such action.")


def _check(form: BaseForm) -> None:
    for errors in form.errors.values():
        raise ValidationError(str(errors[0]))


def _refuse(
    request: SignedInRequest, room: Room, error: ValidationError, sent: dict[str, BaseForm]
) -> HttpResponse:
    """What was typed goes back in its form, or is quoted if the page no longer has that form."""
    context = _room_shown(request, room)
    context["notice"] = error.messages[0]
    if sent and sent.keys() <= context.keys() and context["round_id"] == int(request.POST["round"]):
        context |= sent
    else:
        context["unsent"] = request.POST.get("reason") or request.POST.get("text")
    return render(request, "training/rooms/room.html", context, status=_UNPROCESSABLE)


def _room_shown(request: SignedInRequest, room: Room) -> dict[str, Any]:
    rounds = list(room.rounds.values("pk", "phase", "case", "case__key", "ruling"))
    asked = id_in(request.GET.get("round"))
    number = next((n for n, each in enumerate(rounds, 1) if each["pk"] == asked), len(rounds))
    round = _rounds(room).filter(pk=rounds[number - 1]["pk"]).first() if rounds else None
    context = {
        "room": room,
        "rounds": rounds,
        "number": number,
        "members": list(room.members.filter(is_active=True).order_by("username")),
        "between_rounds": all(each["phase"] == Round.Phase.FINISHED for each in rounds),
    }
    if round and rooms.is_sealed_from(request.user, round):
        context["sealed"] = True
    elif round:
        context |= _round_shown(round, request.user, room)
    return context


def _round_shown(round: Round, user: User, room: Room) -> dict[str, Any]:
    # The template gets what this person may know, and not the round, which leads to the key.
    case, case_set = round.case, round.case.case_set
    shown = tallies.seen_by(user, round) | {
        "round_id": round.pk,
        "phase": round.phase,
        "case_key": case.key,
        "case_set": case_set,
        "post": round.revision.posts[0],
        "about_post": case_set.game.board.about(round.revision.posts[0]),
        "policy": case_set.policy.current,
        "kept_for_exams": may_lead(user) and (case.for_exams or case_set.for_exams),
        "ruling": round.ruling,
    }
    if round.phase != Round.Phase.BLIND:
        disclosures.record(user, [case.pk])  # The votes tell nearly as much as the key.
        shown["remarks"] = round.remarks.select_related("user")
        if not room.closed_at:
            shown["remark_form"] = _remark_form(None, round)
    if round.phase != Round.Phase.FINISHED:
        if not shown["own"]:
            shown["vote_form"] = _vote_form(None, round, user)
    elif may_lead(user) and not round.ruling:
        shown["ruling_form"] = _ruling_form(None, round)
        shown["disputes"] = disputes.waiting_on(case.pk)[:50]
    return shown


# An unsent form stays on the page after its round has ended, so ids carry the round's number.
def _vote_form(data: Any, round: Round, user: User) -> DecisionForm:
    form = round.case.case_set.game.board.form.on(rooms.vote_episode(round, user), data)
    form.auto_id = f"vote-{round.pk}-%s"
    return form


def _remark_form(data: Any, round: Round) -> RemarkForm:
    return RemarkForm(data, auto_id=f"remark-{round.pk}-%s")


def _ruling_form(data: Any, round: Round) -> RulingForm:
    return RulingForm(data, case=round.case, auto_id=f"ruling-{round.pk}-%s")


def _rounds(room: Room) -> QuerySet[Round]:
    case_set = ("case__case_set__policy__current", "case__case_set__rubric")
    ruling = ("ruling__made_by", "ruling__precedent__policy")
    return room.rounds.select_related("revision", "case__revision", *case_set, *ruling)
