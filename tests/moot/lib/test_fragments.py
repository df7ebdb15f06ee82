from django.template import Context, Template

WORDING = Template(
    "{% load fragments %}"
    '{% remembered "moderation/desk/wording.html" title=title summary="" clauses=clauses %}'
)


def wording(text, title="Rules"):
    return WORDING.render(Context({"title": title, "clauses": [{"title": "Spam", "text": text}]}))


def test_a_change_anywhere_in_the_values_is_shown():
    for text in ["No adverts.", "No adverts, please.", "No adverts.", "Long. " * 10_000]:
        assert f">{text}</p>" in wording(text)
    assert "<b>Others.</b>" in wording("No adverts.", title="Others")


def test_text_stays_text():
    shown = wording("<script>{{ title }}", title="<i>")
    assert "&lt;script&gt;{{ title }}" in shown
    assert "<b>&lt;i&gt;.</b>" in shown
