from moot.lib.spool import Batches


def test_batches_count_their_items_and_can_be_read_twice():
    batches = Batches()
    for batch in ([1, 2], [], [3]):
        batches.add(batch)
    assert (batches.count, list(batches), list(batches.items())) == (3, [[1, 2], [3]], [1, 2, 3])
