import hashlib
import re
from importlib.resources import files
from itertools import product

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from simulation.engine.texts import generated
from simulation.engine.vocabulary import ANGLES, FRAMINGS, PERSONAS

TOPICS = 301
VOICES = list(product(range(len(ANGLES)), range(len(PERSONAS))))


@pytest.fixture(scope="module")
def sample():
    """A post for each topic, angle, persona and framing, under the numbers that gave it."""
    texts = generated()
    keys = product(range(TOPICS), range(len(ANGLES)), range(len(PERSONAS)), range(len(FRAMINGS)))
    return {key: texts.post(*key, index * 7919 % 65536) for index, key in enumerate(keys)}


def test_there_are_301_distinct_topics():
    topics = generated().topics
    assert len(topics) == len({name.casefold() for name in topics}) == TOPICS


def test_no_two_topics_share_their_material():
    for slot in ("about", "plan", "remedy"):
        assert len({facts[0][slot] for facts in generated().material}) == TOPICS, slot


def test_topic_names_are_safe_as_folder_names():
    for name in generated().topics:
        assert re.fullmatch(r"[A-Z][A-Za-z' -]{5,60}[a-z]", name)


def test_each_topic_angle_and_persona_has_at_least_30_posts():
    texts = generated()
    for topic, (angle, persona) in product(range(TOPICS), VOICES):
        posts = set()
        for variant in range(60):
            posts.add(texts.post(topic, angle, persona, variant % len(FRAMINGS), variant))
            if len(posts) == 30:
                break
        assert len(posts) == 30, (topic, angle, persona)


@pytest.mark.parametrize(("angle", "persona"), VOICES)
def test_a_timeline_in_one_voice_and_framing_hardly_repeats(angle, persona):
    posts = {generated().post(7, angle, persona, 2, variant) for variant in range(55)}
    assert len(posts) >= 45


def test_posts_are_well_formed(sample):
    flaw = re.compile(r"[{}\n]|  | [,.;:!?]|[,.;:][,.;:]|^[=+\-@ ]| $")
    for post in sample.values():
        assert not flaw.search(post), post
        words = post.lower().split()
        assert all(map(str.__ne__, words, words[1:])), post


def test_every_post_names_its_topic(sample):
    topics = generated().topics
    for (topic, *_), post in sample.items():
        assert topics[topic].lower() in post.lower()


def test_posts_are_short(sample):
    lengths = np.array([len(post) for post in sample.values()])
    assert (lengths < 280).mean() > 0.97
    assert lengths.max() < 400


def test_angle_persona_and_framing_can_be_told_on_unseen_topics(sample):
    keys = np.array(list(sample))
    words = CountVectorizer().fit_transform(sample.values())
    seen = keys[:, 0] < 200
    for column, name in enumerate(("angle", "persona", "framing"), start=1):
        model = MultinomialNB().fit(words[seen], keys[seen, column])
        assert model.score(words[~seen], keys[~seen, column]) > 0.85, name


def test_numpy_integers_give_the_same_post():
    numbers = (np.int16(300), np.int8(1), np.uint8(4), np.int8(3), np.uint16(65535))
    assert generated().post(*numbers) == generated().post(300, 1, 4, 3, 65535)


def test_the_data_stays_small():
    data = [path for path in files("simulation.engine.texts").iterdir() if path.is_file()]
    assert sum(len(path.read_bytes()) for path in data) < 200_000


def test_the_wording_never_changes(sample):
    # A stored simulation keeps five numbers for each post and no text. If this fails, every stored
    # simulation now says something that its detector never saw: undo the change, and keep the
    # digest. Other wording belongs in a bank, or in a second generator beside this one.
    content = "\n".join([*generated().topics, *sample.values()])
    assert hashlib.sha256(content.encode()).hexdigest() == (
        "dfb062d4b65232f532e9ba4c0bc4b27dfc0279d881f1f8918275229b0a0ec86e"
    )
