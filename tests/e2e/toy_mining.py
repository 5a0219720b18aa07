"""Tests that mine the toy algorithm on simulated cards."""

from harness import MinerTest
from mock_pool import MockPool, toy_hash


class ToyMining(MinerTest):
    def pool(self, shares_per_second=50, rate=1e9, **options):
        """A pool that checks every share, and gets so many from a card of this rate."""
        return self.own(MockPool(rate / shares_per_second / 2**32, hash_function=toy_hash, **options))

    def mine(self, pool, *args):
        return self.start("-a", "toy", "-o", pool.url, "-u", "user", "-b", 0, *args)
