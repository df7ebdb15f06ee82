import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from players.language_models import templates

DIVIDED = 'Apply this:\n{policy}\nOne of {labels}, as {"violation": 1}.\n--- user ---\nPost: {text}'


def render(template, text="Hello.", policy="Be kind."):
    return templates.render(templates.clean(template), policy=policy, text=text, labels=["a", "b"])


def test_a_template_is_one_user_message():
    assert render("{policy} {other} {} {text}{text}") == [
        {"role": "user", "content": "Be kind. {other} {} Hello.Hello."}
    ]


def test_the_marker_divides_a_system_message_from_it():
    assert render(DIVIDED) == [
        {"role": "system", "content": 'Apply this:\nBe kind.\nOne of a, b, as {"violation": 1}.'},
        {"role": "user", "content": "Post: Hello."},
    ]


def test_a_file_from_windows_is_the_same_template():
    assert templates.clean("\ufeff" + DIVIDED.replace("\n", "\r\n") + "\r\n") == DIVIDED


def test_an_empty_post_is_still_a_message():
    assert render("Judge.\n---USER---\n{text}", text="")[1] == {"role": "user", "content": ""}


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("Judge {policy}.", "no {text}, so no post would be sent. Write it where the post"),
        ("{policy} Judge {post}.", "in place of {post}"),
        ("Content: [INPUT]", "in place of [INPUT]"),
        ("Judge {{text}}.", "has {{text}}, which Moot does not fill in. Write {text}."),
        ("Judge { Text }.", "Write {text}."),
        ("{{ policy }} {text}", "Write {policy}."),
        ("a\n--- user ---\n{text}\n--- user ---\nb", "only one"),
        ("{text}\n--- user ---", "nothing below"),
        ("{\0t\0e\0x\0t\0}", "UTF-8"),
        ("{text}" + "x" * 100_000, "the limit is 100,000"),
    ],
    ids=range(10),
)
def test_a_slip_is_refused_with_its_cause(template, cause):
    with pytest.raises(ValueError, match=r"^The prompt") as refusal:
        templates.clean(template)
    assert cause in str(refusal.value)


PARTS = ["{text}", "{policy}", "{labels}", "{", "}", "text", "\n--- user ---\n", r"\1", "\\", " "]
VALUES = st.lists(st.sampled_from(PARTS)).map("".join)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(text=VALUES, policy=VALUES)
def test_no_value_adds_a_placeholder_or_a_message(text, policy):
    messages = render("<{policy}>\n--- user ---\n<{text}>", text, policy)
    assert [each["content"] for each in messages] == [f"<{policy}>", f"<{text}>"]
