"""`LabelSet`'s rules in SQL, for SQLite and PostgreSQL."""

from typing import Any

from django.db.models import BooleanField, F, Func, Q, TextField, Value
from django.db.models.functions import Concat, StrIndex
from django.db.models.lookups import GreaterThan

from moderation.rules.label_sets import AND, NONE, UNKNOWN

# A verdict's terms as rows. No label holds the separator, so it can be swapped for JSON's.
_TERMS = {
    "sqlite": f"""json_each(replace(json_array({{}}), '{AND}', '","'))""",
    "postgresql": f"unnest(string_to_array({{}}, '{AND}')) AS terms(value)",
}
_NO_CONTRADICTION = f"""
    NOT EXISTS (
        SELECT value FROM {{given}} WHERE value <> '{NONE}' AND value NOT LIKE '%%{UNKNOWN}'
        EXCEPT SELECT rtrim(value, '{UNKNOWN}') FROM {{other}}
    )
"""


class _Within(Func):
    """Whether each label that applies in the first verdict applies, or is unknown, in the other."""

    output_field = BooleanField()

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **kwargs: Any) -> Any:
        (given, first), (other, second) = map(compiler.compile, self.get_source_expressions())
        terms = _TERMS[connection.vendor].format
        return _NO_CONTRADICTION.format(given=terms(given), other=terms(other)), [*first, *second]


def agree_where_known(verdict: str, key: str) -> Q:
    """For two columns of which at least one has an unknown label. Those come last in a verdict."""
    has_unknown = Q(**{f"{verdict}__endswith": UNKNOWN}) | Q(**{f"{key}__endswith": UNKNOWN})
    return has_unknown & ~Q(**{verdict: ""}) & Q(_Within(verdict, key), _Within(key, verdict))


def holding(column: str, term: str) -> Q:
    """Not `contains`, which on SQLite ignores case."""
    padded = Concat(Value(AND), F(column), Value(AND), output_field=TextField())
    return Q(GreaterThan(StrIndex(padded, Value(f"{AND}{term}{AND}")), 0))
