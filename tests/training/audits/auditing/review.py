"""A small audit of invented decisions, and the ways to work on it."""

import csv

from moderation import play, runs
from moderation.models import Case, CaseSet
from players.models import Player
from tests.support.commands import command
from training.audits.auditing import services
from training.audits.findings import findings
from training.audits.sampling.services import draw
from training.disputes.forms import RulingForm

# Six posts that are all spam, of which max and mia each let one through.
DECIDED = [
    (f"c{n}", "max" if n < 4 else "mia", "fine" if n in (1, 4) else "spam") for n in range(1, 7)
]


def load(folder, rows=DECIDED, *options):
    """Each row is a case's id, its moderator and their action."""
    path = folder / "decided.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        lines = [(case, f"The words of post {case}.", *rest) for case, *rest in rows]
        csv.writer(file).writerows([("id", "text", "moderator", "action"), *lines])
    columns = ("--id", "id", "--text", "text", "--rater-id", "moderator", "--rating", "action")
    command("import_cases", path, "--set", "chat", *columns, *options)
    return CaseSet.objects.get(slug="chat")


def audit_of(case_set, *auditors, name="Week 1", each=1):
    return draw(case_set=case_set, name=name, size=99, auditors=auditors, auditors_per_case=each)


def link(rater, user):
    Player.objects.filter(name=rater, source=Player.Source.IMPORT).update(same_as=user.player)


def work(audit, user, usual="spam", **others):
    """Play one run, skipping a case whose verdict is None. Gives the ids of its cases."""
    run, dealt = services.start(audit=audit, user=user), set()
    while episode := runs.next_episode(run=run):
        dealt.add(episode.case.key)
        if verdict := others.get(episode.case.key, usual):
            action = audit.case_set.game.answer(verdict, reason=f"Plainly {verdict}.")
            play.act(episode=episode, action=action)
        else:
            runs.skip(episode=episode)
    return dealt


def found_in(audit):
    keys = dict(audit.case_set.cases.values_list("pk", "key"))
    return {keys[pk]: each for pk, each in findings(audit.case_set, audit.draws.all()).items()}


def states(audit):
    """The first letter of each case's state, in the order of their ids."""
    return "".join(each.state[0] for _, each in sorted(found_in(audit).items()))


def rule(key, by, verdict="spam", **fields):
    case = Case.objects.get(key=key)
    form = RulingForm({"revision": case.revision_id, "verdict": verdict, **fields}, case=case)
    ruling = form.rule(by=by)
    assert ruling, form.errors
    return ruling


def import_keys(folder, **keys):
    path = folder / "keys.csv"
    lines = [f"{case},The words of post {case}.,{key}" for case, key in keys.items()]
    path.write_text("\n".join(["id,text,key", *lines]), encoding="utf-8")
    columns = ("--id", "id", "--text", "text", "--answer", "key")
    command("import_cases", path, "--set", "chat", *columns, "--update")
