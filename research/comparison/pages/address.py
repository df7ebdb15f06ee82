"""A reader's choices live in the page's address, as shares, and are typed as percentages."""

import re
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict
from django.urls import reverse

from moderation.models import CaseSet
from research.comparison.wording import decimal, typed_percent

# `of` is the player whose groups, labels and scores are shown.
_KEPT = ("key", "epsilon", "by", "threshold", "prevalence", "max_error", "of")
_PERCENTAGE = re.compile(r"(\d{1,9}(?:[.,]\d{0,9})?|[.,]\d{1,9})\s*%?", re.ASCII)
_SUFFIX = "_percent"


class Percentage(forms.CharField):
    """Cleans "2.5", "2,5" or "2.5%" to a share."""

    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})

    def clean(self, value: Any) -> float | None:
        if not (text := super().clean(value)):
            return None
        typed = _PERCENTAGE.fullmatch(text)
        if not typed or (number := Decimal(typed[1].replace(",", "."))) > 100:
            raise forms.ValidationError("Give a percentage from 0 to 100, such as 5 or 0.5.")
        return float(number / 100)


class LimitsForm(forms.Form):
    max_error_percent = Percentage(label="Highest error that you accept", required=False)
    prevalence_percent = Percentage(label="Posts in your queue that need action", required=False)

    @classmethod
    def is_in(cls, query: QueryDict) -> bool:
        return any(name in query for name in cls.base_fields)

    @classmethod
    def showing(cls, **shares: float | None) -> "LimitsForm":
        given = {name: share for name, share in shares.items() if share is not None}
        return cls(initial={name + _SUFFIX: typed_percent(share) for name, share in given.items()})

    def clean_max_error_percent(self) -> float | None:
        share: float | None = self.cleaned_data["max_error_percent"]
        if share is None and "max_error_percent" in self.data:
            raise forms.ValidationError("Give the share of wrong answers, such as 5.")
        return share

    @property
    def shares(self) -> dict[str, float | None]:
        """By the set's own names, for the fields that the page offered."""
        sent = filter(self.data.__contains__, self.fields)
        return {name.removesuffix(_SUFFIX): self.cleaned_data[name] for name in sent}

    def address(self, case_set: CaseSet) -> str:
        """With what was typed as shares, unless it is what the set remembers."""
        sent: Any = self.data
        query = kept(sent)
        for name, share in self.shares.items():
            query.pop(name, None)
            if share is not None and share != getattr(case_set, name):
                query[name] = decimal(share)
        return comparison_address(case_set, query)


def kept(query: QueryDict) -> QueryDict:
    """What every link and form of the comparison passes on."""
    chosen = QueryDict(mutable=True)
    chosen.update({name: value for name in _KEPT if (value := query.get(name))})
    return chosen


def comparison_address(case_set: CaseSet, query: QueryDict) -> str:
    return reverse("comparison", args=[case_set.slug], query=query)


def links(case_set: CaseSet, query: QueryDict) -> dict[str, Any]:
    """`cases` is an address to which a filter can be added."""
    chosen = kept(query)
    cases = reverse("comparison-cases", args=[case_set.slug])
    return {
        "case_set": case_set,
        "kept": chosen,
        "here": comparison_address(case_set, chosen),
        "cases": f"{cases}?{chosen.urlencode()}{'&' if chosen else ''}",
    }
