"""What a comparison leaves out, and what to bear in mind in reading it."""

from collections.abc import Iterator

from moot.lib.plurals import counted
from precedents.models import Labeller
from research.comparison.figures.marking import Marked
from research.comparison.rate_notes import about_deciding_alone, about_rates, about_scores
from research.comparison.results import Comparison
from research.comparison.wording import percent
from research.evaluations.starting.audits import samples_of


def notes(comparison: Comparison, marked: Marked) -> list[str]:
    topics = (
        _left_out,
        _unanswered,
        _unknowns,
        _partly_played,
        _key,
        about_rates,
        about_scores,
        about_deciding_alone,
        _bounds,
    )
    return [note for topic in topics for note in topic(comparison, marked)]


def _left_out(comparison: Comparison, marked: Marked) -> Iterator[str]:
    left_out = comparison.left_out
    if left_out.repeat_attempts:
        repeats = counted(left_out.repeat_attempts, "repeat attempt")
        yield (
            f"Left out: {repeats}, since only a player's first attempt at a post counts, and only "
            "if they cannot have seen its key."
        )
    if left_out.open_exams:
        yield f"Left out: {counted(left_out.open_exams, 'decision')} in audits or open exams."
    if left_out.excluded:
        yield f"Left out: {counted(left_out.excluded, 'decision')} in runs that were excluded."
    if left_out.test_split:
        yield (
            f"Left out: {counted(left_out.test_split, 'decision')} in runs on the test split, "
            "which show only their totals."
        )
    if left_out.failed_calls:
        failed = counted(left_out.failed_calls, "failed call")
        yield f"Left out: {failed} in runs that were excluded or on the test split."


def _unanswered(comparison: Comparison, marked: Marked) -> Iterator[str]:
    if failed := sum(each.errors for each in marked.players):
        note = f"Left out of accuracy: {counted(failed, 'failed call')}, with no answer to grade."
        worst = max(comparison.players, key=lambda each: each.errors)
        if worst.errors and worst.graded:
            floor = percent(worst.correct / (worst.graded + worst.errors))
            note += (
                f" Counting its {worst.errors:,} as wrong, {worst.title} would get {floor} right, "
                f"against {percent(worst.accuracy)} without."
            )
        yield note
    counts = {
        "invalid answer": sum(each.invalid for each in comparison.players),
        "blocked post": sum(each.blocked for each in comparison.players),
    }
    if found := [counted(count, kind) for kind, count in counts.items() if count]:
        why = ", which a provider's filter refused" if counts["blocked post"] else ""
        yield f"Counted as wrong, and as agreeing with nobody: {' and '.join(found)}{why}."


def _unknowns(comparison: Comparison, marked: Marked) -> Iterator[str]:
    if partial := int((~marked.is_whole).sum()):
        yield (
            f"{counted(partial, 'rating leaves', 'ratings leave')} a label unknown. Such a rating "
            "counts for the labels that it knows, and not for agreement on whole answers."
        )


def _partly_played(comparison: Comparison, marked: Marked) -> Iterator[str]:
    ids = {marked.players[at].id for at in marked.contenders}
    partial = [
        each
        for each in comparison.players
        if each.id in ids and 0 < each.decisions < comparison.cases - each.errors
    ]
    if not partial:
        return
    if len(partial) > 1:
        who = f"{len(partial)} agents decided only some"
    else:
        who = f"{partial[0].title} decided {partial[0].decisions:,}"
    yield (
        f"{who} of the {comparison.cases:,} cases. Gaps and pairs are on shared cases; every "
        "other figure is on that player's own, which may be easier or harder."
    )
    if len(set(marked.post_key[marked.post_key >= 0].tolist())) > 1:
        for each in partial:
            if len(keys := {cell.expected for cell in each.confusion}) == 1:
                key = marked.case_set.game.verdict_name(keys.pop())
                yield (
                    f"Every case that {each.title} was graded on has the key “{key}”, so its "
                    "figures say nothing about the other answers."
                )


def _key(comparison: Comparison, marked: Marked) -> Iterator[str]:
    if comparison.measure != "accuracy":
        return
    if comparison.labelled_by == Labeller.MODEL:
        yield "The key is model-labelled, so accuracy means agreeing with that model."
    if comparison.humans.ratings and not comparison.key_is_independent:
        if marked.key_began_independent:
            yield (
                "One of these people has edited a case, or a key has changed since an answer, so "
                "accuracy may flatter them. Agreement uses no key."
            )
        else:
            yield (
                "If these people helped to make the key, accuracy flatters them. Agreement uses no "
                "key. If none did, a curator can tick “Independent key” on the set."
            )
    if 0 < comparison.cases_with_key < comparison.cases:
        share = f"{comparison.cases_with_key:,} of {comparison.cases:,}"
        yield f"Only {share} cases have a key. Accuracy is on those alone."
        if samples_of(marked.case_set):
            yield (
                "An audit gives a key only where there was a disagreement, so accuracy here can be "
                "far too low. The set's scorecard has the accuracy for the whole queue."
            )


def _bounds(comparison: Comparison, marked: Marked) -> Iterator[str]:
    if len(marked.detailed) < len(marked.players):
        yield (
            f"Charts, pairs and slices show {len(marked.detailed)} of "
            f"{len(marked.players):,} players: the busiest, and the newest agents. Figures for the "
            "people as a whole use everyone."
        )
    if hidden := sum(each.kind == "agent" for each in marked.players) - len(marked.agents):
        yield (
            f"Not shown: {counted(hidden, 'agent')}. To make room for one, exclude another's run."
        )
    if comparison.players_left_out:
        yield f"In JSON, the list of players omits the {comparison.players_left_out:,} least busy."
    if columns := marked.table.legend.columns_left_out:
        yield f"{counted(columns, 'more column')} cannot be sliced by."
