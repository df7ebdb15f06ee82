from django.apps import AppConfig


class ModerationConfig(AppConfig):
    name = "moderation"
    verbose_name = "Sets and cases"

    def ready(self) -> None:
        import moderation.curation.consistency  # noqa: F401  # Answers the signals of `precedents`.
        from moderation.precedent_screen import KeyScreen
        from precedents import visibility

        visibility.screen = KeyScreen()
