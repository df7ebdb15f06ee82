"""What a model's run costs, at the prices that an admin gave for its endpoint."""

from math import floor, log10

from django.db.models import Count, Q, Sum

from moderation.models import Episode
from players.agents import model_of
from players.models import Endpoint
from research.models import Call, Evaluation


def cost_of(evaluation: Evaluation) -> float | None:
    """Dollars for its finished cases. None where a price or a count of tokens is missing."""
    if not (endpoint := _priced_by(evaluation)):
        return None
    per_million = {
        "prompt_tokens": endpoint.input_price,
        "completion_tokens": endpoint.output_price,
    }
    by_tokens = any(price is not None for price in per_million.values())
    if not by_tokens and endpoint.call_price is None:
        return None
    finished = Episode.objects.filter(run=evaluation.pk, status=Episode.Status.FINISHED)
    used = Call.objects.filter(episode__in=finished, error="").aggregate(
        calls=Count("pk"),
        **{f"all_{name}": Sum(name) for name in per_million},
        # A provider's filter refuses a post without saying how many tokens it had.
        **{f"no_{name}": Count("pk", filter=Q(**{name: None}, blocked="")) for name in per_million},
    )
    cost: float = used["calls"] * (endpoint.call_price or 0) / 1000
    for name, price in per_million.items() if by_tokens else ():
        tokens = used[f"all_{name}"]
        if (price is None and tokens) or (price and (tokens is None or used[f"no_{name}"])):
            return None
        cost += (price or 0) * (tokens or 0) / 10**6
    return cost


def _priced_by(evaluation: Evaluation) -> Endpoint | None:
    """A run that named no endpoint has the prices of the only one at its address."""
    model = model_of(evaluation.run.player)
    if evaluation.endpoint or not model:
        return evaluation.endpoint
    address = model.base_url.rstrip("/")
    found = list(Endpoint.objects.filter(base_url__in=[address, f"{address}/"]))
    return found[0] if len(found) == 1 else None


def dollars(cost: float) -> str:
    """To the cent, or to two figures where that would round a small cost to nothing."""
    places = 1 - floor(log10(cost)) if 0 < cost < 0.1 else 2
    return f"${cost:,.{places}f}"
