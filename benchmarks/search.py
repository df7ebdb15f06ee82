"""Search over 100,000 precedents, made from the starter library's words and a name each."""

import argparse
import json
import random
import string
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles
from threading import Event

from websockets.sync.client import ClientConnection, connect

from benchmarks.support import scratch

scratch.set_up()

from moderation.models import Case, CaseSet
from precedents.curation import publish_policy, save_precedent
from precedents.models import Policy, Precedent
from precedents.search.changes import library_changed
from precedents.search.index import library_of
from precedents.search.models import SynonymGroup

_EDITS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", type=int, nargs="?", default=100_000)
    size = parser.parse_args().size
    rng = random.Random(0)
    policies = Policy.objects.filter(slug="commonway")
    starters = list(policies.get().precedents.all())
    # Drawn with their real frequencies, so common words have long lists of precedents to score.
    words = " ".join(f"{each.content} {each.context} {each.reason}" for each in starters).split()
    Precedent.objects.bulk_create(
        Precedent(
            policy_id=model.policy_id,
            key=f"B-{number}",
            content=" ".join(rng.choices(words, k=35)) + f" {_name(rng)}",
            reason=" ".join(rng.choices(words, k=40)),
            decision=model.decision,
            clause_id=model.clause_id,
            status=Precedent.Status.PUBLISHED,
        )
        for number, model in enumerate(rng.choices(starters, k=size - len(starters)))
    )
    library_changed(policies)

    started, cpu = time.perf_counter(), time.process_time()
    library_of(starters[0].policy_id)
    print(
        f"Indexing {size:,} precedents: {time.perf_counter() - started:.1f} s "
        f"({time.process_time() - cpu:.1f} s of CPU)"
    )

    queries = [rng.choices(words, k=rng.randint(3, 8)) for _ in range(1000)]
    _time_searches("as written", map(" ".join, queries), starters[0].policy_id)
    misspelt = [" ".join(_misspell(word, rng) for word in query) for query in queries]
    _time_searches("misspelt", misspelt, starters[0].policy_id)

    def edit_precedent() -> None:
        precedent = rng.choice(starters)
        precedent.reason += f" {_name(rng)}"
        save_precedent(precedent=precedent)

    def add_synonyms() -> None:
        SynonymGroup.objects.create(words=f"{_name(rng)}, post")
        library_changed(policies)

    def add_keyword() -> None:
        clause = rng.choice(starters).clause
        clause.keywords.append(_name(rng))
        clause.save()
        publish_policy(policy=policies.get(), by=None)

    edits = {"a precedent": edit_precedent, "synonyms": add_synonyms, "a keyword": add_keyword}
    _add_other_set(starters[0])
    with scratch.serving(MOOT_ANONYMOUS_AGENTS="yes") as url:
        _time_edits(url.replace("http", "ws", 1) + "/ws", edits, lambda: " ".join(queries.pop()))


def _add_other_set(model: Precedent) -> None:
    """It has a policy of its own, one precedent, and one of the starter set's cases."""
    policy = Policy.objects.create(slug="other", name="Other")
    clause = policy.clauses.create(key=model.clause.key, title="A rule", text="Be honest.")
    publish_policy(policy=policy, by=None)
    precedent = Precedent(policy=policy, clause=clause, content="A fake cure.")
    precedent.decision, precedent.status = model.decision, Precedent.Status.PUBLISHED
    save_precedent(precedent=precedent)
    starter = CaseSet.objects.get(slug="starter-review")
    other = CaseSet.objects.create(
        slug="other", name="Other", policy=policy, rubric=starter.rubric, is_public=True
    )
    Case.objects.filter(pk=starter.cases.latest("pk").pk).update(case_set=other)


def _time_edits(url: str, edits: dict[str, Callable[[], None]], query: Callable[[], str]) -> None:
    """One agent searches just after each edit, while one under another policy never pauses."""
    with connect(url) as agent, connect(url) as other, ThreadPoolExecutor(1) as thread:

        def time_searches(after: str, happenings: list[Callable[[], None]]) -> None:
            times, done = [], Event()
            longest = thread.submit(_longest_wait, other, done)
            try:
                for happen in happenings:
                    happen()
                    times.append(_search(agent, "starter-review", query()))
            finally:
                done.set()
            print(
                f"First search after {after}: median {median(times):.0f} ms, longest "
                f"{max(times):.0f} ms. The other agent's longest wait: {longest.result():.0f} ms"
            )

        _search(other, "other", query())
        time_searches("the server starts", [lambda: None])
        time_searches("no edit", [lambda: time.sleep(0.1)] * _EDITS)
        for kind, edit in edits.items():
            time_searches(f"editing {kind}", [edit] * _EDITS)


def _longest_wait(agent: ClientConnection, done: Event) -> float:
    longest = 0.0
    while not done.is_set():
        longest = max(longest, _search(agent, "other", "fake cure"))
    return longest


def _search(agent: ClientConnection, case_set: str, query: str) -> float:
    """The milliseconds that it takes to start an episode and search."""
    started, search = time.perf_counter(), {"action_type": "retrieve_precedents", "query": query}
    for kind, data in ("reset", {"set": case_set}), ("step", search):
        agent.send(json.dumps({"type": kind, "data": data}))
        assert json.loads(agent.recv())["type"] == "observation"
    return (time.perf_counter() - started) * 1000


def _name(rng: random.Random) -> str:
    """So that spelling is checked against as many different words as a real library has."""
    return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(5, 10)))


def _misspell(word: str, rng: random.Random) -> str:
    """Changes one letter of every word that is long enough to be corrected."""
    if len(word) < 5:
        return word
    at = rng.randrange(1, len(word))
    return word[:at] + rng.choice(string.ascii_lowercase) + word[at + 1 :]


def _time_searches(kind: str, queries: Iterable[str], policy_id: int) -> None:
    times, cpu_times, results = [], [], 0
    for query in queries:
        started, cpu = time.perf_counter(), time.process_time()
        library = library_of(policy_id)
        results += len(library.show(library.search(query, limit=3)))
        times.append((time.perf_counter() - started) * 1000)
        cpu_times.append((time.process_time() - cpu) * 1000)
    print(f"{len(times):,} searches, {kind}, {results:,} results:")
    for clock, each in (("elapsed", times), ("CPU", cpu_times)):
        slow = quantiles(each, n=20)[-1]
        print(f"  {clock}: median {median(each):.1f} ms, 95th percentile {slow:.1f} ms")


if __name__ == "__main__":
    main()
