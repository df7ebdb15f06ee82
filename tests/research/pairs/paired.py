from tests.research.comparison.rated import rate


def run_of(case_set, answers, name="robo", **fields):
    """A model's run, written as `rate` takes it."""
    return rate(case_set, name, answers, "agent", **fields).runs.get()


def address(first, second):
    return f"/sets/{first.case_set.slug}/runs/{first.pk}/{second.pk}/"
