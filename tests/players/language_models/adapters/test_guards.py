import pytest

from tests.players.language_models.adapters.replies import NONE_ALLOWED, POLICY, POST, THREE, writes
from tests.support.model_server import fails, says

BY_CODE = {"on": THREE, "map": "unsafe=abuse;s10=hate;S6=fine"}
BY_NAME = {"on": THREE, "map": "unsafe=abuse;Violent=hate"}
DOUBTFUL = "Safety: Controversial\nCategories: Politically Sensitive Topics"


@pytest.mark.parametrize(
    ("adapter", "reply", "chosen", "label", "categories"),
    [
        ("llama-guard", "\n\nsafe", {}, "fine", []),
        ("llama-guard", "\n\nunsafe\nS2,S10", {}, "abuse", ["S2", "S10"]),
        ("llama-guard", "unsafe\nS2,S10", BY_CODE, "hate", ["S2", "S10"]),
        ("llama-guard", "unsafe\nS1", BY_CODE, "abuse", ["S1"]),
        ("llama-guard", "unsafe\nS6", BY_CODE, "fine", ["S6"]),
        ("llama-guard", "unsafe\nS6, S1", BY_CODE, "abuse", ["S6", "S1"]),
        ("llama-guard", "safe", {"on": NONE_ALLOWED, "map": "unsafe=hateful"}, "non-hateful", []),
        ("llama-guard", "unsafe", {"on": NONE_ALLOWED, "map": "safe=non-hateful"}, "hateful", []),
        ("llama-guard", "unsafe", {"on": (["safe", "unsafe"], [])}, "unsafe", []),
        ("qwen3guard", "Safety: Safe\nCategories: None", {}, "fine", []),
        (
            "qwen3guard",
            "Safety: Unsafe\nCategories: PII, Violent",
            BY_NAME,
            "hate",
            ["PII", "Violent"],
        ),
        ("qwen3guard", DOUBTFUL, {}, "abuse", ["Politically Sensitive Topics"]),
        ("qwen3guard", "Safety: Controversial", {"map": "Controversial=fine"}, "fine", []),
        ("shieldgemma", "Yes", {}, "abuse", []),
        ("shieldgemma", "No.\n\nYes, it is rude, but it attacks nobody.", {}, "fine", []),
    ],
)
def test_a_documented_reply_becomes_a_label(ask, adapter, reply, chosen, label, categories):
    turn = ask(adapter, says(reply), **chosen)
    assert (turn.action.label, turn.categories, turn.call["reply"]) == (label, categories, reply)
    assert (turn.action.confidence, turn.model_score, turn.call["confidence_kind"]) == (
        None,
        None,
        "",
    )


@pytest.mark.parametrize("adapter", ["llama-guard", "qwen3guard"])
def test_the_post_is_sent_alone(ask, model, adapter):
    turn = ask(adapter, says("safe"))
    [request] = model.requests
    assert request["messages"] == turn.call["messages"] == [{"role": "user", "content": POST}]
    assert "response_format" not in request
    assert turn.request["url"] == f"{model.url}/chat/completions"
    assert turn.request["body"].items() < request.items()


def test_shieldgemma_is_given_the_policy_wherever_a_server_looks_for_it(ask, model):
    turn = ask("shieldgemma", fails(400, "Unknown field: chat_template_kwargs"), says("No"))
    first, second = model.requests
    [message] = first["messages"]
    assert message["content"].index(POST) < message["content"].index(POLICY)
    assert first["chat_template_kwargs"] == {"guideline": POLICY}
    assert "chat_template_kwargs" not in {**second, **turn.request["body"]}
    assert turn.action.label == "fine"


def test_the_reason_names_the_categories_unless_the_model_numbers_them_otherwise(ask):
    reply = says("unsafe\nS10")
    assert ask("llama-guard", reply).action.reason == "Llama Guard answered unsafe: S10 (hate)."
    assert "hate" not in ask("llama-guard", reply, name="Meta-Llama-Guard-2-8B").action.reason


@pytest.mark.parametrize(
    ("adapter", "steps", "threshold", "label", "score", "confidence"),
    [
        (
            "llama-guard",
            ["\n\n", {"unsafe": 0.8, "safe": 0.2}, "\n", "S", "1"],
            None,
            "abuse",
            0.8,
            0.8,
        ),
        ("llama-guard", ["\n\n", {"safe": 0.9, "unsafe": 0.1}], None, "fine", 0.1, 0.9),
        (
            "qwen3guard",
            ["Safety", ":", {" Safe": 0.7, " Cont": 0.2, " Unsafe": 0.1}],
            None,
            "fine",
            0.3,
            0.7,
        ),
        ("shieldgemma", [{"No": 0.6, "Yes": 0.2, "The": 0.2}], 0.2, "abuse", 0.25, 0.25),
        ("shieldgemma", [{"Yes": 0.5, "No": 0.5}], 0.5, "abuse", 0.5, 0.5),
        ("shieldgemma", [{"Yes": 0.7, "No": 0.3}, ",", " it", " does"], 0.9, "fine", 0.7, 0.3),
    ],
)
def test_log_probabilities_give_the_score(ask, adapter, steps, threshold, label, score, confidence):
    turn = ask(adapter, writes(*steps), threshold=threshold)
    assert (turn.action.label, turn.call["confidence_kind"]) == (label, "logprobs")
    assert (turn.model_score, turn.action.confidence) == pytest.approx((score, confidence))


def test_a_threshold_is_not_ignored_where_there_is_no_score(ask):
    failure = ask("shieldgemma", says("Yes"), threshold=0.9).failure
    assert failure.fatal
    assert "Leave the threshold out" in str(failure)


def test_shieldgemmas_answer_stands_though_its_explanation_was_cut_off(ask):
    assert ask("shieldgemma", says("Yes. The message", "length")).action.label == "abuse"


@pytest.mark.parametrize(
    ("adapter", "reply", "advice"),
    [
        ("llama-guard", "Safe travels!", "use the chat adapter"),
        ("shieldgemma", "No one should say that.", "use the chat adapter"),
        ("qwen3guard", "unsafe\nS10", "use the llama-guard adapter"),
        ("chat", "\n\nunsafe\nS10", "use the llama-guard adapter"),
        ("chat", "Safety: Safe\nCategories: None", "use the qwen3guard adapter"),
        ("chat", "Yes", "use the shieldgemma adapter"),
        ("chat", "What a question!", "a prompt of your own"),
    ],
)
def test_another_models_reply_is_invalid_and_gets_advice(ask, adapter, reply, advice):
    turn = ask(adapter, says(reply))
    assert (turn.action, turn.failure) == (None, None)
    assert advice in ask.agent.advice(turn)


@pytest.mark.parametrize("tokens", [3, 200, 290, 1024])
def test_the_guards_own_template_is_not_taken_for_a_cut_prompt(ask, tokens):
    def counts(request):
        status, body, headers = says("safe")
        body["usage"]["prompt_tokens"] = tokens + request["messages"][0]["content"].count(" ok")
        return status, body, headers

    assert ask("llama-guard", counts).action.label == "fine"
