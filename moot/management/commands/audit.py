import json
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser

from moderation.models import CaseSet
from moot.management.base import MootCommand, check
from training.audits.sampling import services
from training.audits.sampling.forecast import Forecast
from training.audits.sampling.forms import DrawForm, SampleForm
from training.models import Audit


class Command(MootCommand):
    help = "Draw a sample of a set's real decisions, for auditors to decide again."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--set", dest="slug", metavar="SLUG", required=True)
        add("--name", help="by default, the period's week or its days")
        add("--size", metavar="N", required=True, help="how many cases to draw")
        add(
            "--by",
            action="append",
            metavar="player|action|group|COL",
            help="share the sample out evenly among these strata. It can be repeated",
        )
        add("--since", metavar="D", help="the first day, such as 2026-03-02, in the site's zone")
        add("--until", metavar="D", help="the last day, which is included")
        add("--seed", metavar="S", help="the same seed and settings draw the same cases")
        add("--auditor", dest="auditors", action="append", metavar="USER", help="can be repeated")
        add("--auditors-per-case", metavar="N", help="1 by default")
        add("--dry-run", action="store_true", help="say how precise it would be, and draw nothing")
        add("--json", action="store_true", help="print the cases and their chances, as JSON")

    def handle(self, *, slug: str, dry_run: bool, **options: Any) -> None:
        if not (case_set := CaseSet.objects.filter(slug=slug).first()):
            slugs = ", ".join(CaseSet.objects.values_list("slug", flat=True))
            raise CommandError(f"--set: there is no set {slug!r}. Choose from: {slugs}.")
        form = DrawForm(options)
        if "auditors" in form.errors:
            raise CommandError(f"--auditor: {form.errors['auditors'][0]}")
        check(form)
        try:
            if dry_run:
                settings = {name: form.cleaned_data[name] for name in SampleForm.base_fields}
                self._report(None, services.preview(case_set=case_set, **settings), options["json"])
            else:
                audit = services.draw(case_set=case_set, **form.cleaned_data)
                self._report(audit, Forecast(**audit.forecast), options["json"])
        except ValidationError as error:
            form.add_error(None, error)
            check(form)

    def _report(self, audit: Audit | None, forecast: Forecast, as_json: bool) -> None:
        for note in forecast.notes:
            self.stderr.write(note)
        if as_json:
            draws = audit.draws.order_by("pk").values_list("case__key", "chance") if audit else []
            chances = dict(draws)
            known = {"audit": audit and audit.name, "id": audit and audit.pk}
            drawn = {"seed": audit and audit.seed, "cases": list(chances), "chances": chances}
            self.stdout.write(json.dumps(known | drawn | forecast.model_dump(), indent=2))
            return
        self.stdout.write("\n".join(forecast.sentences))
        if audit:
            address = audit.get_absolute_url()
            self.stdout.write(f"Drew “{audit}” with the seed {audit.seed}. Its page is {address}")
        else:
            self.stdout.write("Nothing was drawn.")
