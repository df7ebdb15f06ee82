"""What makes cases valid, with any precedents and policy that change along with them.

The admin, the starter library, rulings and imports all ask `faults_in`. It writes nothing, so that
a form or an import's preview can refuse a change.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import pydantic
from django.core.exceptions import ValidationError

from moderation.curation.consistency import ProposedLibrary
from moderation.curation.drafts import CaseChange, CaseDraft, PostDraft
from moderation.curation.faults import Fault, check_among, quoted
from moderation.models import CaseSet, Difficulty, Episode
from moderation.threads import check_thread
from players.models import Sensitivity
from precedents.curation import ONCE_PUBLISHED, OpenExams, shows_more
from precedents.drafts import PolicyDraft, PrecedentDraft, read_precedents
from precedents.fields import check_text
from precedents.models import Clause, Precedent
from precedents.sameness import wording

_DIFFICULTIES = frozenset(Difficulty.values)
_SENSITIVITIES = frozenset(["", *Sensitivity.values])
_SHOWN_COLUMNS = pydantic.TypeAdapter(list[tuple[str, str]])
_PLAYED_QUEUE = (
    "It has been played, so its messages can be edited but not added, removed or reordered. "
    "Retire it and make another."
)


def faults_in(
    case_set: CaseSet,
    *,
    cases: Iterable[Sequence[CaseChange]] = (),
    precedents: Iterable[Sequence[PrecedentDraft]] = (),
    new_policy: PolicyDraft | None = None,
) -> Iterator[Fault]:
    """Reads each batch once. The set, and its policy, need not have been saved.

    It raises, and names no precedent, if one would give away a case of an open exam.
    """
    checks, library = _Checks(case_set, new_policy), ProposedLibrary(case_set.policy_id)
    for drafts in precedents:
        yield from checks.precedent_faults(drafts, library)
    yield from library.faults_in_successors()
    replaced: set[int] = set()
    for changes in cases:
        yield from checks.case_faults(changes)
        yield from library.faults_in_keys([change.draft for change in changes])
        replaced.update(each.before.pk for each in changes if each.before and each.is_written)
    for precedent, cause in library.harm_to_stored_keys(but=replaced).items():
        yield Fault("Precedent", precedent, cause)


class _Checks:
    """The checks that need only the policy's clauses, and one record before and after a change."""

    def __init__(self, case_set: CaseSet, new_policy: PolicyDraft | None) -> None:
        self._case_set, self._curation = case_set, case_set.game.curation
        stored = dict(
            Clause.objects.filter(policy=case_set.policy_id).values_list("key", "retired")
        )
        if new_policy:
            self._citable = {clause.key for clause in new_policy.clauses}
            self._retired = {*stored, *(c.key for c in new_policy.retired_clauses)} - self._citable
        else:
            # A retired clause stays in the published version until the policy is published again.
            self._retired = {key for key, is_retired in stored.items() if is_retired}
            version = case_set.policy.current
            self._citable = set(version.titles if version else ()) - self._retired
        self._clauses = {*stored, *self._citable, *self._retired}

    def case_faults(self, changes: Sequence[CaseChange]) -> Iterator[Fault]:
        for change in changes:
            try:
                self._check_case(change.draft, change.before.draft if change.before else None)
            except ValidationError as error:
                yield Fault("Case", change.draft.id, error.messages[0])
        # A decision names its post by position, and is regraded by the key at that position.
        if moved := [each.before.pk for each in changes if each.before and _moves_posts(each)]:
            played = Episode.objects.filter(case__in=moved).values_list("case__key", flat=True)
            yield from (Fault("Case", case, _PLAYED_QUEUE) for case in played.distinct())

    def precedent_faults(
        self, drafts: Sequence[PrecedentDraft], library: ProposedLibrary
    ) -> Iterator[Fault]:
        """It also proposes to the `library` those that have changed."""
        rows = Precedent.objects.filter(
            policy=self._case_set.policy_id, key__in=[draft.id for draft in drafts]
        ).order_by()
        stored, pks = read_precedents(rows), dict(rows.values_list("key", "pk"))
        for draft in drafts:
            before = stored.get(draft.id)
            was = before.status if before else "draft"
            text = wording(draft.content, draft.context)
            reworded = not before or wording(before.content, before.context) != text
            if shows_more(was, draft.status, reworded=reworded):
                self._exams.check(draft.content, pks.get(draft.id), context=draft.context)
            if draft != before:
                library.propose(draft.id, draft.decision, text, draft.status, draft.superseded_by)
            try:
                self._check_precedent(draft, was)
            except ValidationError as error:
                yield Fault("Precedent", draft.id, error.messages[0])

    def _check_case(self, draft: CaseDraft, before: CaseDraft | None) -> None:
        check_among(draft.difficulty, _DIFFICULTIES, "difficulty")
        check_text(draft.explanation, "reason")
        if self._retired and not draft.retired:
            for clause in self._curation.clauses_of(draft):
                self._check_not_retired(clause)
        if draft.clause:
            check_among(draft.clause, self._clauses if draft.retired else self._citable, "clause")
        for post in draft.posts:
            if not before or post not in before.posts:
                check_text(post.text, "post")
                check_among(post.sensitive, _SENSITIVITIES, "sensitivity")
                self._check_metadata(post)
        self._curation.check_case(self._case_set, draft)

    def _check_metadata(self, post: PostDraft) -> None:
        rest, notes = dict(post.metadata), self._curation.notes
        try:
            _SHOWN_COLUMNS.validate_python(rest.pop("fields", []))
        except pydantic.ValidationError:
            raise ValidationError("Its fields must be pairs of a name and a value.") from None
        if "thread" in rest:
            check_thread(rest.pop("thread"))
        rest = {k: v for k, v in rest.items() if k not in notes or not isinstance(v, str)}
        self._curation.check_metadata(post, rest)

    def _check_precedent(self, draft: PrecedentDraft, was: str) -> None:
        check_text(draft.content, "post")
        check_text(draft.context, "post")
        check_text(draft.reason, "reason")
        check_among(draft.sensitive, _SENSITIVITIES, "sensitivity")
        is_published = draft.status == "published"
        if is_published:
            self._check_not_retired(draft.clause)
        check_among(draft.clause, self._citable if is_published else self._clauses, "clause")
        if bool(draft.superseded_by) != (draft.status == "superseded"):
            raise ValidationError("A superseded precedent needs a successor, and no other has one.")
        if draft.status == "draft" != was:
            raise ValidationError(ONCE_PUBLISHED)

    def _check_not_retired(self, clause: str) -> None:
        if clause in self._retired:
            raise ValidationError(
                f"The clause {quoted(clause)} has been retired. Nothing may cite it while it is "
                "retired, so choose another or bring it back."
            )

    @cached_property
    def _exams(self) -> OpenExams:
        return OpenExams()


def _moves_posts(change: CaseChange) -> bool:
    assert change.before
    before, after = change.before.draft.posts, change.draft.posts
    if change.rows:
        return [row for row, _ in change.rows] != [row for row, _ in change.before.rows]
    if len(before) != len(after):
        return True
    # A file's posts have no ids, so one has moved if it left one place and came to another.
    old, new = ([(post.text, post.image) for post in posts] for posts in (before, after))
    changes = [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
    return not {left for left, _ in changes}.isdisjoint(came for _, came in changes)
