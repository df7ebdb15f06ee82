from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from moot.lib import memo


@pytest.fixture
def read():
    numbers = count(1)
    return memo.once_per_scope(lambda key: next(numbers))


def test_a_scope_reads_each_key_once_and_leaves_nothing_behind(read):
    assert [read("a"), read("a")] == [1, 2]
    with memo.scope():
        assert [read("a"), read("b"), read("a")] == [3, 4, 3]
        with memo.scope():
            assert read("a") == 5
        assert memo.once_per_scope(str.upper)("a") == "A"
    with pytest.raises(ZeroDivisionError), memo.scope():
        read("a") / 0
    assert read("a") == 7


def test_another_thread_is_outside_the_scope(read):
    with memo.scope(), ThreadPoolExecutor(1) as other:
        assert [read("a"), other.submit(read, "a").result(), read("a")] == [1, 2, 1]
