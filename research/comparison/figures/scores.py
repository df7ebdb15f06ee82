"""Each player alone, and each pair."""

from itertools import combinations

import numpy as np

from research import stats
from research.comparison.figures import rates
from research.comparison.figures.labels import against_key
from research.comparison.figures.marking import Marked, mean
from research.comparison.results import Confusion, Pair, PlayerResult
from research.stats.ratings import Array


def player_result(marked: Marked, player: int) -> PlayerResult:
    table, rows = marked.table, marked.rows(player)
    graded, posts, seconds = marked.graded[rows], table.post[rows], table.seconds[rows]
    key = marked.expected[rows][graded]
    right, side = marked.right[rows][graded], marked.side[rows]
    sided = marked.tells_over_from_under and len(key)
    agreement = marked.marks("agreement")[rows]
    shared, seconds = ~np.isnan(agreement), seconds[~np.isnan(seconds)]
    detailed = player in marked.detailed
    return PlayerResult(
        **dict(marked.players[player]),
        decisions=len(posts),
        invalid=int(marked.invalid[rows].sum()),
        blocked=int(table.blocked[rows].sum()),
        graded=len(key),
        correct=int(right.sum()),
        accuracy=mean(right),
        accuracy_interval=stats.share_interval(right, marked.clusters(posts[graded])),
        **against_key(marked, player),
        **rates.of_player(marked, player),
        over_enforcement=int(np.sum(side > 0)) if sided else None,
        under_enforcement=int(np.sum(side < 0)) if sided else None,
        agreement_cases=int(shared.sum()),
        agreement=mean(agreement[shared]),
        agreement_interval=stats.share_interval(agreement[shared], marked.clusters(posts[shared])),
        median_seconds=round(float(np.median(seconds)), 3) if len(seconds) else None,
        detailed=detailed,
        confusion=_confusion(marked, player) if detailed and not marked.grid else [],
        deferral=_deferral(marked, player) if player in marked.agents else [],
    )


def pairs(marked: Marked) -> list[Pair]:
    """Those of the detailed players that share a case."""
    found = []
    for first, second in combinations(marked.detailed, 2):
        a, b = shared_rows(marked, first, second)
        if not len(a):
            continue
        labels = marked.table.label[a], marked.table.label[b]
        graded = marked.graded[a] & marked.graded[b]
        right = marked.right[a[graded]], marked.right[b[graded]]
        difference = right[0].astype(float) - right[1]
        clusters = marked.clusters(marked.table.post[a[graded]])
        found.append(
            Pair(
                first=marked.players[first].id,
                second=marked.players[second].id,
                shared_cases=len(a),
                raw_agreement=float(marked.alike(*labels).mean()),
                cohen_kappa=marked.kappa(*labels),
                graded_cases=len(difference),
                difference=mean(difference),
                difference_interval=stats.mean_interval(difference, clusters),
                mcnemar=stats.mcnemar(*right, clusters) if len(difference) else None,
            )
        )
    return found


def shared_rows(marked: Marked, first: int, second: int) -> tuple[Array, Array]:
    """The two players' decisions on the posts that both decided, in step."""
    a, b, post = marked.rows(first), marked.rows(second), marked.table.post
    row_of = np.full(len(marked.table.key), -1, np.int32)
    row_of[post[b]] = np.arange(b.start, b.stop)
    theirs = row_of[post[a]]
    label = marked.table.label
    shared = (theirs >= 0) & marked.comparable(label[a], label[theirs])
    return a.start + np.flatnonzero(shared), theirs[shared]


def _confusion(marked: Marked, player: int) -> list[Confusion]:
    table, rows, labels = marked.table, marked.rows(player), marked.table.legend.labels
    names, graded = [None, None, *labels], marked.graded[rows]  # Blocked, and then invalid.
    answers = (table.label[rows] + 2 - table.blocked[rows])[graded]
    key = marked.expected[rows][graded].astype(np.int64)
    cells, counts = np.unique(key * len(names) + answers, return_counts=True)
    return [
        Confusion(expected=labels[expected], action=names[given], blocked=not given, cases=count)
        for expected, given, count in np.transpose([*np.divmod(cells, len(names)), counts]).tolist()
    ]


def _deferral(marked: Marked, player: int) -> list[stats.Threshold]:
    rows, errors, failed = rates.judged(marked, player)
    clusters = marked.clusters(marked.table.post[rows])
    return stats.deferral_curve(marked.table.confidence[rows], errors, clusters, unanswered=failed)
