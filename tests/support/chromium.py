"""The browser that the tests and the benchmarks drive."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import Playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def find(playwright: Playwright) -> str | None:
    names = [os.environ.get("MOOT_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    found = [*map(shutil.which, filter(None, names)), playwright.chromium.executable_path]
    return next((path for path in found if path and Path(path).exists()), None)
