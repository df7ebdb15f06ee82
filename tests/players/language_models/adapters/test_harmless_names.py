from players.language_models.adapters.mapping import sounds_harmless


def test_a_negated_name_sounds_harmless_only_if_it_negates_a_harm():
    harmless = ["Not spam", "non-hateful", "no_violation", "NOT", "approved", "ok"]
    others = ["not ok", "not_safe", "Not allowed", "not sure", "no consensus", "notorious"]
    assert list(filter(sounds_harmless, harmless + others)) == harmless
