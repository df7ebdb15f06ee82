"""The manual's links lead somewhere, and something leads to each of its files."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def links(page):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield link, (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_relative_link_finds_its_file_and_one_heading(page):
    broken = [
        link
        for link, target, anchor in links(page)
        if not target.exists() or (anchor and anchors(target).count(anchor) != 1)
    ]
    assert broken == []


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    listed = {target for _, target, _ in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/*.md")) - listed == set()
    shown = {target for page in PAGES for _, target, _ in links(page)}
    assert set(ROOT.glob("docs/images/*.png")) - shown == set()
