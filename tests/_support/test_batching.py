from itertools import count

from presidio_ko._support.batching import batches


def test_a_batch_ends_at_the_count_or_once_it_holds_enough_text():
    assert list(batches("abcde", len, 2)) == [["a", "b"], ["c", "d"], ["e"]]
    assert list(batches([1, 300_000, 1], lambda size: size)) == [[1, 300_000], [1]]
    assert list(batches([], len)) == []


def test_nothing_is_read_ahead():
    numbers = count()
    assert next(batches(numbers, lambda _: 1, 3)) == [0, 1, 2]
    assert next(numbers) == 3
