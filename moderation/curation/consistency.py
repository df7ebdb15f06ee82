"""What must hold between answer keys and precedents, whichever of them is edited.

- A published precedent has the answer of the case that it was made from.
- A search on a case can find each precedent in its key, or that precedent's successor.

Retired cases are held only to the first.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from django.db.models import Q, QuerySet

from moderation.curation.drafts import CaseDraft, read_each
from moderation.curation.faults import Fault, no_such
from moderation.games.registry import all_games
from moderation.models import Case
from moot.lib.spool import batches
from precedents.curation import PrecedentState, still_used_by
from precedents.models import Clause, Precedent
from precedents.sameness import text_hash

_PUBLISHED = Precedent.Status.PUBLISHED


class ProposedLibrary:
    """A policy's stored precedents, with the `changed` ones laid over them."""

    def __init__(self, policy_id: int | None, changed: Iterable[PrecedentState] = ()) -> None:
        self._stored = Precedent.objects.filter(policy=policy_id).order_by()
        self._changed = {each.key: each for each in changed}
        self._known = dict(self._changed)
        superseded = self._stored.exclude(superseded_by=None)
        self._successors = dict(superseded.values_list("key", "superseded_by__key"))
        self._successors |= {key: each.successor for key, each in self._changed.items()}

    def faults_in_successors(self) -> Iterator[Fault]:
        superseded = [each for each in self._changed.values() if each.successor]
        self._load(each.successor for each in superseded)
        for each in superseded:
            if each.successor not in self._known:
                yield Fault("Precedent", each.key, no_such("precedent", each.successor))
            elif self._successors.get(self._chain(each.key)[-1]):
                yield Fault("Precedent", each.key, "Its successors go round in a circle.")

    def faults_in_keys(self, drafts: Collection[CaseDraft]) -> Iterator[Fault]:
        self._load_named_by(drafts)
        for draft in drafts:
            if (own := draft.own_precedent) and own not in self._known:
                yield Fault("Case", draft.id, no_such("precedent", own), "own_precedent")
            elif self._is_contradicted(draft):
                yield Fault("Case", draft.id, _another_answer(draft), "own_precedent")
            for cited, field in draft.cited.items():
                if cause := self._why_not_found(cited, draft):
                    yield Fault("Case", draft.id, cause, field)

    def harm_to_stored_keys(self, *, but: Collection[int] = ()) -> dict[str, str]:
        """What is wrong with each changed precedent. `but` are cases that change along with it."""
        faults, users = {}, defaultdict(set)
        for drafts in self._resting_on_changes(but):
            self._load_named_by(drafts)
            for draft in drafts:
                if draft.own_precedent in self._changed and self._is_contradicted(draft):
                    faults[draft.own_precedent] = _another_answer(draft)
                for chain in map(self._chain, () if draft.retired else draft.cited):
                    changed = [each for each in chain if each in self._changed]
                    if not changed or not (latest := self._known.get(chain[-1])):
                        continue
                    if latest.status != _PUBLISHED:
                        users[changed[-1]].add(draft.id)
                    elif _decides(latest, draft):
                        faults[changed[-1]] = _hidden_from(draft, latest.key)
        return faults | {precedent: still_used_by(cases) for precedent, cases in users.items()}

    def _why_not_found(self, cited: str, draft: CaseDraft) -> str:
        key = self._chain(cited)[-1]
        if not (latest := self._known.get(key)):
            return no_such("precedent", key)
        if draft.retired:
            return ""
        if latest.status != _PUBLISHED:
            which = "it" if key == cited else f"{cited}'s successor {key}"
            return f"Its key rests on {key}, which no search finds: {which} is not published."
        if _decides(latest, draft):
            which = cited if key == cited else f"Its successor {key}"
            return f"{which} decides this very post, so a search on it never returns it."
        return ""

    def _chain(self, key: str) -> list[str]:
        """It, and its successors in order."""
        chain = [key]
        while (key := self._successors.get(key, "")) and key not in chain:
            chain.append(key)
        return chain

    def _is_contradicted(self, draft: CaseDraft) -> bool:
        own = self._known.get(draft.own_precedent)
        return bool(own and own.status == _PUBLISHED and draft.verdict not in {"", own.decision})

    def _load_named_by(self, drafts: Collection[CaseDraft]) -> None:
        latest = [self._chain(cited)[-1] for draft in drafts for cited in draft.cited]
        self._load(latest + [draft.own_precedent for draft in drafts if draft.own_precedent])

    def _load(self, keys: Iterable[str]) -> None:
        for some in batches(set(keys).difference(self._known)):
            rows = self._stored.filter(key__in=some).values_list(
                "key", "decision", "content", "status"
            )
            self._known |= {row[0]: PrecedentState.of(*row) for row in rows}

    def _resting_on_changes(self, but: Collection[int]) -> Iterator[list[CaseDraft]]:
        earlier = {key for key in self._successors if self._changed.keys() & self._chain(key)}
        cases: set[Any] = set()
        for some in batches(earlier):  # The changed ones are among them.
            for relation in ("made_from", "decides", "bears_on"):
                cases.update(self._stored.filter(key__in=some).values_list(relation, flat=True))
        for some in batches(cases.difference([None], but)):
            yield [case.draft for case in read_each(Case.objects.filter(pk__in=some))]


def cases_under(clause: Clause) -> QuerySet[Case]:
    """The cases whose keys rest on it, but for retired ones."""
    resting = Q()
    for game in all_games():
        resting |= game.curation.resting_on(clause)
    return Case.objects.not_retired().filter(resting)


def _decides(precedent: PrecedentState, draft: CaseDraft) -> bool:
    texts = (text_hash(post.text) for post in draft.posts)
    return precedent.key == draft.own_precedent or precedent.text in texts


def _another_answer(draft: CaseDraft) -> str:
    return (
        f"{draft.own_precedent} was made from {draft.id or 'this case'}, and has another answer. "
        "To change both, rule on the case and publish it again. If the precedent is wrong, retire "
        "it first."
    )


def _hidden_from(draft: CaseDraft, precedent: str) -> str:
    relation = "was made from" if precedent == draft.own_precedent else "has the text of"
    return (
        f"{precedent} {relation} {draft.id}, so no search on that case would find it, yet its key "
        "would rest on it. Change that key first."
    )
