"""What must hold between answer keys, precedents and clauses, whichever way they are edited.

- A published precedent has the answer of the case that it was made from.
- A search on a case can find each precedent in its key, or that precedent's successor.
- No key rests on a retired clause.

Retired cases are held only to the first. Changes are checked before they are stored, so that a
form or an import's preview can refuse them.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.dispatch import receiver

from moderation.models import Case, CaseSet, Post
from moderation.models.cases import CaseQuerySet
from moderation.rules import triage
from moderation.verdicts import clause_of
from moot.lib.spool import batches
from precedents.curation import PrecedentState, clause_retiring, precedents_changing, still_used_by
from precedents.models import Clause, Policy, Precedent
from precedents.sameness import plain

_PUBLISHED = Precedent.Status.PUBLISHED


class KeyState(NamedTuple):
    """A case as it would be stored. It names precedents by id, and cites none if retired."""

    case: str
    verdict: str
    text: str
    own_precedent: str
    cited: Collection[str]


class ProposedLibrary:
    """A policy's stored precedents, with the `changed` ones laid over them."""

    def __init__(self, policy_id: int | None, changed: Iterable[PrecedentState] = ()) -> None:
        self._stored = Precedent.objects.filter(policy=policy_id).order_by()
        self._changed = {each.key: each for each in changed}
        self._known = dict(self._changed)
        superseded = self._stored.exclude(superseded_by=None)
        self._successors = dict(superseded.values_list("key", "superseded_by__key"))
        self._successors |= {key: each.successor for key, each in self._changed.items()}

    def faults_of(self, keys: Collection[KeyState]) -> Iterator[tuple[str, str, str]]:
        """The case, the precedent that it names, and what is wrong with that."""
        self._load(keys)
        for key in keys:
            if self._is_contradicted(key):
                yield key.case, key.own_precedent, _another_answer(key)
            for cited in key.cited:
                latest = self._known[self._chain(cited)[-1]]
                which = cited if latest.key == cited else f"Its successor {latest.key}"
                if latest.status != _PUBLISHED:
                    yield key.case, cited, f"{which} is not published, so no search finds it."
                elif _decides(latest, key):
                    cause = "decides this very post, so a search on it never returns it."
                    yield key.case, cited, f"{which} {cause}"

    def harm_to_stored_keys(self, *, but: Collection[int] = ()) -> dict[str, str]:
        """What is wrong with each changed precedent. `but` are cases that change along with it."""
        faults, users = {}, defaultdict(set)
        for keys in self._resting_on_changes(but):
            self._load(keys)
            for key in keys:
                if key.own_precedent in self._changed and self._is_contradicted(key):
                    faults[key.own_precedent] = _another_answer(key)
                for chain in map(self._chain, key.cited):
                    changed = [each for each in chain if each in self._changed]
                    latest = self._known[chain[-1]]
                    if changed and latest.status != _PUBLISHED:
                        users[changed[-1]].add(key.case)
                    elif changed and _decides(latest, key):
                        faults[changed[-1]] = _hidden_from(key, latest.key)
        return faults | {precedent: still_used_by(cases) for precedent, cases in users.items()}

    def _chain(self, key: str) -> list[str]:
        """It, and its successors in order."""
        chain = [key]
        while (key := self._successors.get(key, "")) and key not in chain:
            chain.append(key)
        return chain

    def _is_contradicted(self, key: KeyState) -> bool:
        own = self._known.get(key.own_precedent)
        return bool(own and own.status == _PUBLISHED and key.verdict not in {"", own.decision})

    def _load(self, keys: Collection[KeyState]) -> None:
        wanted = {self._chain(cited)[-1] for key in keys for cited in key.cited}
        wanted |= {key.own_precedent for key in keys if key.own_precedent}
        for some in batches(wanted - self._known.keys()):
            rows = self._stored.filter(key__in=some).values_list(
                "key", "decision", "content", "status"
            )
            self._known |= {row[0]: PrecedentState.of(*row) for row in rows}

    def _resting_on_changes(self, but: Collection[int]) -> Iterator[list[KeyState]]:
        earlier = {key for key in self._successors if self._changed.keys() & self._chain(key)}
        cases: set[Any] = set()
        for some in batches(earlier):  # The changed ones are among them.
            for relation in ("made_from", "decides", "bears_on"):
                cases.update(self._stored.filter(key__in=some).values_list(relation, flat=True))
        for some in batches(cases.difference([None], but)):
            yield _stored_keys(Case.objects.filter(pk__in=some))


def check_case(policy: Policy, key: KeyState) -> dict[str, str]:
    """What is wrong, by the precedent that the case names."""
    faults = ProposedLibrary(policy.pk).faults_of([key])
    return {precedent: message for _, precedent, message in faults}


def check_categories(policy: Policy, categories: Iterable[str]) -> None:
    """Of triage messages. A policy need not have a clause for each category."""
    retired = policy.clauses.filter(retired=True, key__in=[clause_of(c) for c in categories])
    if clause := retired.first():
        raise ValidationError(
            f"The clause “{clause}” is retired. Choose another category, or bring the clause back."
        )


def cases_under(clause: Clause) -> QuerySet[Case]:
    """The standing cases whose keys rest on it, by naming it or by a message's category."""
    categories = [each for each in triage.CATEGORIES if clause_of(each) == clause.key]
    messages = Post.objects.filter(
        case__case_set__policy=clause.policy_id,
        case__case_set__task=CaseSet.Task.TRIAGE,
        answer_key__category__in=categories,
    )
    return Case.objects.standing().filter(Q(clause=clause) | Q(pk__in=messages.values("case")))


@receiver(precedents_changing)
def _harm_to_keys(policy: Policy, changed: list[PrecedentState], **_: Any) -> dict[str, str]:
    return ProposedLibrary(policy.pk, changed).harm_to_stored_keys()


@receiver(clause_retiring)
def _users_of(clause: Clause, **_: Any) -> list[str]:
    return list(cases_under(clause).values_list("key", flat=True)[:9])


def _decides(precedent: PrecedentState, key: KeyState) -> bool:
    return precedent.key == key.own_precedent or precedent.text == hash(plain(key.text))


def _another_answer(key: KeyState) -> str:
    return (
        f"{key.own_precedent} was made from {key.case}, and has another answer. To change both, "
        "rule on the case and publish it again. If the precedent is wrong, retire it first."
    )


def _hidden_from(key: KeyState, precedent: str) -> str:
    relation = "was made from" if precedent == key.own_precedent else "has the text of"
    return (
        f"{precedent} {relation} {key.case}, so no search on that case would find it, yet its key "
        "would rest on it. Change that key first."
    )


def _stored_keys(cases: CaseQuerySet) -> list[KeyState]:
    cited: dict[int, set[str]] = defaultdict(set)
    for pk, *named in cases.standing().values_list(
        "pk", "deciding_precedent__key", "other_precedents__key"
    ):
        cited[pk].update(filter(None, named))
    rows = cases.values_list("pk", "key", "verdict", "posts__text", "own_precedent__key")
    return [
        KeyState(key, verdict, text, own or "", cited[pk]) for pk, key, verdict, text, own in rows
    ]
