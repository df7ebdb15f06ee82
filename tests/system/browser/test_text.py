import pytest
from playwright.sync_api import expect

from tests.support.cast import APPEAL, act, begin, make_case, make_precedent, search

pytestmark = pytest.mark.either_mode

MARKUP = '<img src=x class=planted> <b class="planted">bold</b> {{ 7 }} &amp;'
URL = "https://example.com/2026/05/"
LEFT_EDGES = """element => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), edges = [];
  for (let node; (node = walker.nextNode()); ) {
    for (let i = 0; i < node.length; i++) {
      const range = new Range();
      range.setStart(node, i);
      range.setEnd(node, i + 1);
      edges.push(range.getBoundingClientRect().left);
    }
  }
  return edges;
}"""


def test_markup_is_shown_and_not_rendered(visit, ana, cleo, case_set, policy):
    precedent = make_precedent(policy, MARKUP, context=MARKUP, reason=MARKUP, tags=["<i>x</i>"])
    notes = dict.fromkeys([*APPEAL.keys() - {"content_type"}, "thread_context"], MARKUP)
    fields = {**APPEAL, **notes, "text": f"So: {MARKUP}", "explanation": MARKUP}
    case = make_case(case_set, **fields, verdict="escalate", deciding_precedent=precedent.pk)
    episode = act(search(begin(ana, case), MARKUP), "escalate", reason=MARKUP)
    for user, target, text in [
        (ana, episode, MARKUP),
        (ana, episode.run, MARKUP[:40]),
        (ana, precedent, MARKUP),
        (ana, "/precedents/?q=<b class=planted>bold", MARKUP),
        (cleo, "/admin/moderation/case/", MARKUP[:40]),
        (cleo, "/admin/precedents/precedent/", MARKUP[:40]),
    ]:
        page = visit(user, target)
        expect(page.locator("main")).to_contain_text(text)
        expect(page.locator(".planted")).to_have_count(0)


@pytest.mark.parametrize("text", [f"زوروا {URL} الآن", f"{URL} زوروا الآن"])
def test_arabic_runs_right_to_left_around_an_unbroken_link(visit, ana, case_set, text):
    page = visit(ana, begin(ana, make_case(case_set, text=text)))
    edges = page.locator(".post").evaluate(LEFT_EDGES)
    start = text.index(URL)
    link = edges[start : start + len(URL)]
    assert link == sorted(set(link))
    around = [*edges[:start], link[0], *edges[start + len(URL) :]]
    assert around == sorted(around, reverse=True)
