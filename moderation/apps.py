from django.apps import AppConfig


class ModerationConfig(AppConfig):
    name = "moderation"
    verbose_name = "Sets and cases"

    def ready(self) -> None:
        from moderation.curation.for_precedents import StoredCases
        from players.activity.names import NAMED
        from precedents.cases import provide

        provide(StoredCases())
        NAMED["set"] = (self.get_model("CaseSet"), "slug")
