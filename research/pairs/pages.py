"""The page that compares two runs, and the part of it that other pages include."""

from typing import Any

from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from moderation import secrecy
from moderation.models import CaseSet, Run
from moderation.regrading import CURRENT, ORIGINAL
from moderation.splits import Split
from moot.lib.pages import id_in, page_asked_for, read_only_page
from players.people.requests import SignedInRequest
from players.permissions import may_compare, may_edit_set
from precedents.wording import Section, Wording
from research.models import Evaluation
from research.pairs import cases
from research.pairs.figures import figures
from research.pairs.loading import Pair, find_run, load
from research.pairs.results import Change
from research.pairs.slices import Slicing, columns_of, slicing
from research.pairs.wording import TITLES, percent

_CASES_A_PAGE, _CASES_AT_FIRST = 20, 5
_LISTS = {"all": "All cases"} | TITLES


@read_only_page
def comparison(request: SignedInRequest, slug: str, first: int, second: int) -> HttpResponse:
    may_compare.require(request.user)
    case_set = get_object_or_404(CaseSet, slug=slug)
    secrecy.check_set(request.user, case_set)
    split = Split.TUNE if request.GET.get("split") == Split.TUNE else ""
    try:
        runs = [find_run(str(pk), case_set) for pk in (first, second)]
        shown = context(request, *runs, split=split)
    except ValidationError as error:
        raise BadRequest(error.messages[0]) from None
    return render(request, "research/pairs/page.html", {"case_set": case_set, **shown})


def context(
    request: SignedInRequest, first: Run | Evaluation, second: Run | Evaluation, *, split: str = ""
) -> dict[str, Any]:
    """For research/pairs/comparison.html, whose links keep the page's address and set `show`,
    `by`, `slice`, `page` and `key` in its query."""
    user, asked = may_compare.require(request.user), request.GET
    key = ORIGINAL if asked.get("key") == ORIGINAL else CURRENT
    pair = load(first, second, split=split, key=key)
    secrecy.check_set(user, pair.case_set)
    columns = columns_of(pair)
    slices = slicing(pair, asked["by"] if asked.get("by") in columns else "")
    result = figures(pair, slices)
    index = id_in(asked["slice"]) if asked.get("slice", "").isdecimal() else None
    within = next((each for each in result.slices or [] if each.index == index), None)
    show = asked["show"] if asked.get("show") in _LISTS else ""
    outcomes = [each for each in TITLES if getattr(result.counts, each) or "unkeyed" not in each]
    return {
        "pair": {
            "result": result,
            "case_set": pair.case_set,
            "runs": [(pair.first, result.first), (pair.second, result.second)],
            "accuracies": [percent(each) for each in result.counts.accuracies],
            "changes": [(each, _marked(each)) for each in result.changes],
            "show": show,
            "within": within,
            "counts": [(o, TITLES[o], getattr(within or result.counts, o)) for o in outcomes],
            "lists": _lists(request, pair, slices, show, within.index if within else None),
            "rows": [(s, [(o, getattr(s, o)) for o in outcomes]) for s in result.slices or []],
            "columns": columns,
            "kept": [(k, v) for k, v in asked.items() if k not in {"by", "slice", "page"}],
            "may_correct": may_edit_set(user, pair.case_set) and key == CURRENT,
        }
    }


def _lists(
    request: SignedInRequest, pair: Pair, slices: Slicing, show: str, index: int | None
) -> list[dict[str, Any]]:
    """The list that was asked for, or the start of each list of changed answers."""
    lists = []
    for name in [show] if show else ["broken", "fixed", "unkeyed_changed"]:
        posts = cases.chosen(pair, slices, "" if name == "all" else name, index)
        page = page_asked_for(request, posts, _CASES_A_PAGE) if show else None
        shown = cases.shown_to(request.user, list(page or posts[:_CASES_AT_FIRST]))
        if posts:
            about = {"name": name, "title": _LISTS[name], "count": len(posts)}
            lists.append(about | {"cases": shown, "page": page})
    return lists


def _marked(change: Change) -> str:
    return Section("", Wording(text=change.before), Wording(text=change.after)).marked().text
