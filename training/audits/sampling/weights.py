"""How many cases of the queue each audited case stands for."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moderation.models import CaseSet
from training.audits.sampling.design import Design, Floats, Ints
from training.models import Audit, Draw, Frame

_ROUNDS = 100
_LEAST_CREDIT = 0.25  # Less is a trace of another audit's work.


@dataclass(frozen=True)
class Weights:
    of: dict[int, float]  # By the id of each audited case. It goes to each of the case's decisions.
    framed: Ints  # The ids of all cases that had a chance in an audit that is begun, in order.
    unreached: Ints  # Those of them for which nothing audited stands, in any audit.


def weights(case_set: CaseSet, audited: Collection[int], audit: Audit | None = None) -> Weights:
    """For one audit, or all of the set's. `audited` has the ids of the cases with an answer."""
    audits = case_set.audits.filter(pk=audit.pk) if audit else case_set.audits.all()
    frames = list(Frame.objects.filter(audit__in=audits).values_list("pk", "audit__seed", "packed"))
    drawn = defaultdict(list)
    for pk, case in Draw.objects.filter(audit__in=audits).values_list("audit", "case"):
        drawn[pk].append(case)
    # An audit that repeats another, seed and all, gave no case a second chance.
    distinct = {(seed, bytes(packed)): pk for pk, seed, packed in frames if drawn[pk]}
    samples = [(Design.unpack(packed), np.array(drawn[pk])) for (_, packed), pk in distinct.items()]
    return weigh(samples, np.fromiter(audited, np.int64))


def weigh(samples: Sequence[tuple[Design, Ints]], audited: Ints) -> Weights:
    """Each sample is a design with the ids of the cases that it drew.

    In one audit, a stratum's audited cases share its size between them. Where audits overlap, a
    case's chance is that of being audited in any. A stratum can also end with nothing audited, so
    the weight is raised by the chance of that, and such strata are stood for by those like them.
    """
    if not samples:
        return Weights({}, np.zeros(0, np.int64), np.zeros(0, np.int64))
    cases = np.intersect1d(np.concatenate([drawn for _, drawn in samples]), audited)
    missed, passed_over = np.ones(len(cases)), np.ones(len(cases))
    framed, reached = np.zeros((2, max(d.cases[-1] for d, _ in samples) + 1), bool)
    for (design, drawn), credit in zip(samples, _credits(samples, cases), strict=True):
        strata, count = design.strata[design.cases.searchsorted(drawn)], len(design.quotas)
        asked, done = np.bincount(strata, minlength=count), np.bincount(strata, credit, count)
        inside, places = _among(design.cases, cases)
        own = design.strata[places]
        missed[inside] *= 1 - np.minimum(done / design.sizes, 1)[own]
        passed_over[inside] *= 1 - _chance_of_any(design, asked, done)[own]
        if len(cases) and done.sum() < _LEAST_CREDIT:
            continue  # Or drawing this week's audit would widen the intervals of all earlier work.
        # A stratum that by chance gave no case is stood for by those that did, once they count.
        is_reached = np.where(asked > 0, done, done.sum()) >= _LEAST_CREDIT
        framed[design.cases] = True
        reached[design.cases] |= is_reached[design.strata]
    each = 1 / (1 - missed) / (1 - passed_over)
    of = dict(zip(cases.tolist(), each.tolist(), strict=True))
    return Weights(of, np.flatnonzero(framed), np.flatnonzero(framed & ~reached))


def _chance_of_any(design: Design, asked: Ints, done: NDArray[Any]) -> Floats:
    """That each stratum has something audited, going by those as large that gave as many cases."""
    alike = np.unique(np.maximum(asked, 1) * 64 + design.size_classes, return_inverse=True)[1]
    begun, drawn_from = np.bincount(alike, np.minimum(done, 1)), np.bincount(alike, asked > 0)
    share = np.where(drawn_from > 0, begun / np.maximum(drawn_from, 1), done.sum() / asked.sum())
    chances: Floats = np.minimum(design.quotas, 1) * share[alike]
    return chances


def _credits(samples: Sequence[tuple[Design, Ints]], audited: Ints) -> list[Floats]:
    """For each draw, how likely it is that its own audit is why the case has been audited.

    That is 0 or 1 unless several drew the case. Otherwise an audit that nobody has begun would
    seem to be under way. The audits' rates of progress are found by expectation-maximisation.
    """
    counts = np.array([len(drawn) for _, drawn in samples])
    audit = np.repeat(np.arange(len(samples)), counts)
    is_audited, case = _among(audited, np.concatenate([drawn for _, drawn in samples]))
    theirs, shares = audit[is_audited], np.ones(len(case))
    for _ in range(_ROUNDS):
        rates = np.clip(np.bincount(theirs, shares, len(counts)) / counts, 1e-9, 1 - 1e-9)[theirs]
        before, shares = shares, rates / -np.expm1(np.bincount(case, np.log1p(-rates)))[case]
        if abs(shares - before).max(initial=0) < 1e-4:
            break
    credit = np.zeros(len(audit))
    credit[is_audited] = shares.round(6)
    return np.split(credit, np.cumsum(counts)[:-1])


def _among(ordered: Ints, ids: Ints) -> tuple[NDArray[np.bool_], Ints]:
    """Which of the ids it holds, and where it holds those."""
    places = ordered.searchsorted(ids)
    found = places < len(ordered)
    found[found] = ordered[places[found]] == ids[found]
    return found, places[found]
