from tests.research.comparison.test_rates import SCORES, labelled, score


def test_a_threshold_a_prevalence_and_an_error_are_tried_and_not_stored(api, policy, rhea):
    score(case_set := labelled(policy, "baabab"), SCORES)
    client, url = api(rhea), "/api/v1/sets/labels/comparison"
    (tox,) = client.get(f"{url}?threshold=0.9&prevalence=0.01&max_error=0.6").json()["players"]
    assert (tox["precision_at_prevalence"], tox["safe_threshold"]["act_above"]) == (1, 0.9)
    case_set.refresh_from_db()
    assert (case_set.prevalence, case_set.max_error) == (None, 0.05)
    for query in ("threshold=nan", "prevalence=-1", "max_error=5"):
        refusal = client.get(f"{url}?{query}")
        assert refusal.status_code == 422
        assert "is a number from 0 to 1" in refusal.json()["message"]
