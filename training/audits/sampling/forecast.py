"""What a sample will reach, and how precise its scorecard will be once it is all audited."""

import numpy as np
from pydantic import BaseModel, Field

from moot.lib.intervals import Interval, weighted_share
from moot.lib.plurals import counted
from training.audits.sampling.design import Design, Floats, Ints

# At a target of 100%, the interval would be that of a team that never errs.
_ASSUMED = (0.5, 0.99)
_LOPSIDED = 4


class Forecast(BaseModel):
    size: int = Field(description="The cases drawn, which is at most `cases_in_period`.")
    cases_in_period: int
    people: int = Field(description="Who decided them.")
    strata: int
    assumed_accuracy: float = Field(description="The set's target.")
    overall: Interval = Field(description="The 95% interval to expect at that accuracy.")
    cases_a_person: float = Field(description="The median over the people.")
    person: Interval | None = Field(description="For that person. Null if they have no case.")
    notes: list[str]

    @property
    def sentences(self) -> list[str]:
        overall = (
            f"If {self.assumed_accuracy:.0%} of the decisions are right, the scorecard will put "
            f"the whole queue at about {_in_words(self.overall)}."
        )
        person = "Most people will have no case in it."
        if self.person:
            cases = counted(max(round(self.cases_a_person), 1), "case")
            person = (
                f"A typical person will have {cases} in it, "
                f"which puts them at about {_in_words(self.person)}."
            )
        reach = (
            f"The sample is {self.size:,} of the {counted(self.cases_in_period, 'case')} that "
            f"{counted(self.people, 'person', 'people')} decided."
        )
        return [reach, overall, person]


def forecast_of(design: Design, people: list[Ints], asked: int, target: float) -> Forecast:
    """`people` has the cases of each person's decisions."""
    accuracy = float(np.clip(target, *_ASSUMED))
    chance = np.zeros(design.cases[-1] + 1)
    chance[design.cases] = chances = design.chances
    theirs = sorted((chance[ids] for ids in people), key=np.sum)
    typical = theirs[(len(theirs) - 1) // 2]
    decisions = np.bincount(np.concatenate(people))[design.cases]
    overall = _interval(accuracy, decisions, chances)
    assert overall, "A sample has at least one case."
    return Forecast(
        size=min(asked, len(design.cases)),
        cases_in_period=len(design.cases),
        people=len(people),
        strata=len(design.quotas),
        assumed_accuracy=accuracy,
        overall=overall,
        cases_a_person=round(typical.sum(), 1),
        person=_interval(accuracy, np.ones(len(typical), int), typical),
        notes=_notes(design, asked),
    )


def _interval(accuracy: float, decisions: Ints, chances: Floats) -> Interval | None:
    """The scorecard's own, for a typical sample. A case's decisions are right or wrong together."""
    order = np.argsort(chances, kind="stable")
    drawn = order[np.diff(np.floor(np.cumsum(chances[order]) + 0.5), prepend=0) > 0]
    found = weighted_share(np.full(len(drawn), accuracy), decisions[drawn] / chances[drawn])
    return found[1] if found else None


def _notes(design: Design, asked: int) -> list[str]:
    notes, cases, strata = [], len(design.cases), len(design.quotas)
    if asked > cases:
        notes.append(
            f"The period has only {counted(cases, 'case')}, so the sample is cut from {asked:,} "
            f"to {cases:,}."
        )
    if design.quotas.min() < 1:
        notes.append(
            f"The sample is too small to reach each of its {strata:,} strata (the people, or other "
            "groups, that it is shared out among). Every case still has a known chance, and "
            "larger strata are more likely to be reached."
        )
    effective = cases**2 / (design.sizes**2 / design.quotas).sum()  # Kish's sample size.
    if effective < min(asked, cases) / _LOPSIDED:
        notes.append(
            f"A few strata hold most of the queue, so for the whole queue this sample is worth "
            f"about {counted(max(round(effective), 1), 'case')}. For a closer figure, also draw an "
            "audit of this period with no strata. Scorecards combine the two."
        )
    return notes


def _in_words(interval: Interval) -> str:
    digits = int(interval[1] - interval[0] < 0.05)
    return " to ".join(f"{end:.{digits}%}" for end in interval)
