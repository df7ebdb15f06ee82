"""The last stage: what an import did, or would do."""

from datetime import datetime
from functools import partial

from django.utils import timezone
from pydantic import BaseModel, Field

from moderation.importing.faults import listed, shortened
from moderation.importing.planning.plan import Example, Plan
from moderation.importing.proposal import RaterKind
from moderation.importing.task_names import WITH_FIXED_VERDICTS
from moot.lib.plurals import counted

_listed = partial(listed, most=20, each=str)
_cut = partial(shortened, length=300)
_MOST_MESSAGES = 5


class Counts(BaseModel):
    added: int = 0
    changed: int = Field(default=0, description="For ratings, those kept as a later attempt.")
    corrected: int = Field(default=0, description="Ratings that replaced stored ones.")
    unchanged: int = Field(default=0, description="Already there.")

    @property
    def total(self) -> int:
        return self.added + self.changed + self.corrected + self.unchanged

    def in_words(self, changed: str = "changed") -> str:
        parts = {"added": self.added, changed: self.changed, "corrected": self.corrected}
        parts["already there"] = self.unchanged
        return ", ".join(f"{n:,} {word}" for word, n in parts.items() if n or word == "added")


class Rater(BaseModel):
    name: str
    kind: RaterKind
    ratings: int = Field(default=0, description="In the file.")
    invalid: int = Field(default=0, description="A model's ratings that are not among the labels.")


class Sample(BaseModel):
    """A case or a precedent as it is stored. A long text is cut short."""

    id: str
    text: str
    answer: str = ""
    ratings: dict[str, str] = Field(default={}, description="By rater.")
    metadata: dict[str, str] = {}
    scores: dict[str, float] = Field(default={}, description="By model.")
    votes: dict[str, int] = Field(default={}, description="Unnamed people's, by label.")
    thread: list[dict[str, str]] = Field(
        default=[], description="The last few earlier messages, each an author and a text."
    )


class Report(BaseModel):
    set: str
    task: str
    dry_run: bool = Field(default=False, description="If so, nothing was stored.")
    new_set: bool = False
    rows: int = 0
    cases: Counts = Field(default_factory=Counts)
    with_key: int = Field(default=0, description="The file's cases that have an answer key.")
    ratings: Counts = Field(default_factory=Counts)
    votes: int = Field(default=0, description="Those of the ratings that are by unnamed people.")
    precedents: Counts = Field(default_factory=Counts)
    labels: list[str] = Field(default=[], description=f"Or the verdicts, in {WITH_FIXED_VERDICTS}.")
    ordinal: bool = False
    multi_label: bool = Field(default=False, description="A post can have any number of them.")
    allowed: list[str] = Field(default=[], description="The set's own labels that need no action.")
    raters: list[Rater] = []
    first_decided_at: datetime | None = Field(default=None, description="Of the file's ratings.")
    last_decided_at: datetime | None = None
    groups: dict[str, int] = Field(default={}, description="How many of the ratings each has.")
    shown: list[str] = Field(default=[], description="The metadata columns that players see.")
    hidden: list[str] = Field(default=[], description="The metadata columns that they do not.")
    policy: str = Field(default="", description="What happens to the policy, in words.")
    notes: list[str] = Field(default=[], description="What was assumed, or is worth checking.")
    samples: list[Sample] = []

    def facts(self) -> dict[str, str]:
        keyed = f"; {self.with_key:,} of {self.cases.total:,} with a key"
        ratings = self.ratings.in_words("as later attempts")
        if self.votes:
            ratings += f"; {self.votes:,} by unnamed people"
        kind = ", mildest first" * self.ordinal + ", any number on a post" * self.multi_label
        facts = {
            "Cases": self.cases.in_words() + keyed if self.cases.total else "",
            "Ratings": ratings if self.ratings.total else "",
            "Decided": self._period(),
            "Precedents": self.precedents.in_words() if self.precedents.total else "",
            f"Labels{kind}": _listed(self.labels),
            "Need no action": _listed(self.allowed),
            "People": self._raters("human"),
            "Groups": _listed([f"{name} ({n:,})" for name, n in sorted(self.groups.items())]),
            "Models": self._raters("agent"),
            "Metadata shown to players": _listed(self.shown),
            "Metadata hidden from players": _listed(self.hidden),
            "Policy": self.policy,
        }
        return {name: fact for name, fact in facts.items() if fact}

    def lines(self) -> list[str]:
        verb = "Would import" if self.dry_run else "Imported"
        rows = f" {counted(self.rows, 'row')}" if self.rows else ""
        return [
            f"{verb}{rows} into the {'new ' * self.new_set}{self.task} set {self.set}.",
            *(f"{name}: {fact}" for name, fact in self.facts().items()),
            *(f"Note: {note}" for note in self.notes),
            *["Nothing was stored."] * self.dry_run,
        ]

    def _period(self) -> str:
        """In the zone in which the file was read, whoever is looking."""
        zone, ends = timezone.get_default_timezone(), (self.first_decided_at, self.last_decided_at)
        times = [each.astimezone(zone) for each in ends if each]
        words = dict.fromkeys(f"{each.day} {each:%b %Y, %H:%M}" for each in times)
        return f"{' to '.join(words)} ({zone})" if words else ""

    def _raters(self, kind: str) -> str:
        return _listed([_described(rater) for rater in self.raters if rater.kind == kind])


def report_on(plan: Plan, *, dry_run: bool) -> Report:
    return Report(
        **plan.summary._asdict() | {"notes": [*plan.summary.notes, *plan.notes]},
        **{kind: Counts(**counts) for kind, counts in plan.counts.items()},
        set=plan.case_set.slug,
        task=plan.case_set.task,
        ordinal=plan.case_set.ordinal,
        multi_label=plan.case_set.multi_label,
        allowed=plan.case_set.allowed_labels,
        votes=plan.votes,
        first_decided_at=plan.period.first,
        last_decided_at=plan.period.last,
        groups=plan.period.groups,
        dry_run=dry_run,
        new_set=plan.target.is_new,
        with_key=plan.with_key,
        raters=[Rater(**vars(rater)) for rater in plan.raters if rater.ratings],
        policy=plan.policy_outcome,
        samples=[_sample(example, plan) for example in plan.examples],
    )


def _sample(example: Example, plan: Plan) -> Sample:
    first: dict[str, str] = {}
    scores: dict[str, float] = {}
    for rating in example.ratings:
        answer = rating.action or f"invalid: {_cut(rating.details['raw'])}"
        first.setdefault(name := plan.raters[rating.rater].name, answer)
        if rating.model_score is not None:
            scores.setdefault(name, rating.model_score)
    draft = example.draft
    thread = draft.posts[0].metadata.get("thread", [])[-_MOST_MESSAGES:]
    return Sample(
        id=draft.id,
        text=_cut(draft.posts[0].text),
        answer=draft.answer,
        ratings=first,
        metadata={name: _cut(value) for name, value in draft.metadata.items()},
        scores=scores,
        votes=example.votes,
        thread=[message | {"text": _cut(message["text"])} for message in thread],
    )


def _described(rater: Rater) -> str:
    invalid = f", {rater.invalid:,} invalid" if rater.invalid else ""
    return f"{rater.name} ({rater.ratings:,}{invalid})"
