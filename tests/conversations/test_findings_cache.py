from presidio_ko import Span
from presidio_ko.conversations.findings_cache import FindingsCache

ONE = [[Span(0, 3, "PERSON", 0.9)]]


def test_what_was_used_longest_ago_is_dropped():
    cache = FindingsCache(capacity=6)
    a, b, c = map(cache.digest, "abc")
    cache.put(a, ONE)
    cache.put(b, ONE)
    cache.get(a)
    cache.put(c, ONE)
    assert [cache.get(each) is not None for each in (a, b, c)] == [True, False, True]


def test_findings_larger_than_the_cache_are_not_kept():
    cache = FindingsCache(capacity=6)
    cache.put(b"small", ONE)
    cache.put(b"large", ONE * 5)
    assert (cache.get(b"large"), cache.get(b"small")) == (None, ((ONE[0][0],),))


def test_a_digest_depends_on_the_cache_the_caller_and_where_texts_split():
    cache = FindingsCache()
    digests = [each.digest("ab", "c") for each in (cache, FindingsCache(), cache.of_caller("a"), cache.of_caller("b"))]  # fmt: skip
    assert len({*digests, cache.digest("a", "bc")}) == 5
    assert cache.of_caller("a").digest("ab", "c") == digests[2]
