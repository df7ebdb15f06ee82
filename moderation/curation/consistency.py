"""What must hold between answer keys and precedents, whichever of them is edited.

- A published precedent has the answer of the case that it was made from.
- A search on a case can find each precedent in its key, or that precedent's successor.

Only the first applies to a retired case.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from moderation.curation.drafts import CaseDraft, read_each
from moderation.curation.faults import Fault, no_such
from moderation.games.registry import all_games
from moderation.models import Case
from moderation.threads import wordings
from moot.lib.spool import batches
from precedents.curation import still_used_by
from precedents.models import Clause, Precedent
from precedents.sameness import text_hash, wording

_PUBLISHED = Precedent.Status.PUBLISHED
_COLUMNS = ("key", "decision", "content", "context", "status")


class _State(NamedTuple):
    """What keys depend on in a precedent. The text is a hash, since an import holds many."""

    key: str
    decision: str
    text: int
    status: str


class ProposedLibrary:
    """A policy's precedents as they would be if the proposed changes were stored."""

    def __init__(self, policy_id: int | None) -> None:
        self._stored = Precedent.objects.filter(policy=policy_id).order_by()
        self._known: dict[str, _State] = {}
        self._changed: dict[str, str] = {}  # Each with its successor, if it has one.
        superseded = self._stored.exclude(superseded_by=None)
        self._successors = dict(superseded.values_list("key", "superseded_by__key"))

    def propose(self, key: str, decision: str, text: str, status: str, successor: str) -> None:
        """`text` is its `wording`."""
        self._known[key] = _State(key, decision, text_hash(text), status)
        self._changed[key] = self._successors[key] = successor

    def faults_in_successors(self) -> Iterator[Fault]:
        self._load(filter(None, self._changed.values()))
        for key, successor in self._changed.items():
            if successor and successor not in self._known:
                yield Fault("Precedent", key, no_such("precedent", successor))
            elif successor and self._successors.get(self._chain(key)[-1]):
                yield Fault("Precedent", key, "Its successors go round in a circle.")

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
        for drafts in self._cases_naming_changed(but):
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
            which = "which" if key == cited else f"whose successor {key}"
            return f"Its key lists {cited}, {which} is not published, so no search finds it."
        if _decides(latest, draft):
            which = cited if key == cited else f"Its successor {key}"
            return f"{which} decides this very post, so a search on it never returns it."
        return ""

    def _chain(self, key: str) -> list[str]:
        """The precedent and then its successors, in order."""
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
            rows = self._stored.filter(key__in=some)
            for key, decision, text, context, status in rows.values_list(*_COLUMNS):
                self._known[key] = _State(key, decision, text_hash(wording(text, context)), status)

    def _cases_naming_changed(self, but: Collection[int]) -> Iterator[list[CaseDraft]]:
        earlier = {key for key in self._successors if self._changed.keys() & self._chain(key)}
        cases: set[Any] = set()
        for some in batches(earlier):  # The changed ones are among them.
            for relation in ("made_from", "decides", "bears_on"):
                cases.update(self._stored.filter(key__in=some).values_list(relation, flat=True))
        for some in batches(cases.difference([None], but)):
            yield [case.draft for case in read_each(Case.objects.filter(pk__in=some))]


def cases_under(clause: Clause) -> QuerySet[Case]:
    """The cases whose keys cite it, but for retired ones."""
    citing = Q()
    for game in all_games():
        citing |= game.curation.citing(clause)
    return Case.objects.not_retired().filter(citing)


def _decides(precedent: _State, draft: CaseDraft) -> bool:
    texts = (text_hash(each) for post in draft.posts for each in wordings(post.text, post.metadata))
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
        "would list it. Change that key first."
    )
