"""Serves static files from where they are installed, so that nobody has to run collectstatic."""

from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from servestatic import ServeStaticASGI


def in_front_of(application: Any) -> Any:
    files = ServeStaticASGI(application, add_headers_function=_forbid_sniffing)
    of_apps = [Path(app.path, "static") for app in apps.get_app_configs()]
    for folder in reversed([*settings.STATICFILES_DIRS, *of_apps]):  # The last one added wins.
        if folder.is_dir():
            files.add_files(folder, prefix=settings.STATIC_URL)
    return files


def _forbid_sniffing(headers: Any, path: str, url: str) -> None:
    headers["X-Content-Type-Options"] = "nosniff"  # Static files do not pass Django's middleware.
