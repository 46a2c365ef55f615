import collections
import itertools
import random
import signal
from concurrent.futures import ThreadPoolExecutor

import tallyho
from support import PackageTest


class Counter(PackageTest):
    def test_matches_collections_while_it_spills(self):
        dice = random.Random(3)
        ours, theirs = tallyho.Counter(memory="1M"), collections.Counter()
        for wrap in list, iter, collections.Counter, tallyho.Counter:
            words = [f"wörd {dice.randrange(60_000)}" for _ in range(40_000)]
            ours.update(wrap(words))
            theirs.update(words)
            ranked = sorted(theirs.items(), key=lambda pair: (-pair[1], pair[0]))
            self.assertEqual(ours.most_common(100), ranked[:100])
            self.assertEqual((len(ours), ours.total(), ours[words[0]]), (len(theirs), theirs.total(), theirs[words[0]]))
        self.assertEqual(ours.most_common(), ranked)
        self.assertEqual((ours["none"], "none" in ours, ours.most_common(0)), (0, False, []))
        ours.clear()
        self.assertFalse(ours)

    def test_keys_keep_their_types(self):
        keys = ["", "1", 1, True, b"1", b"\xffb", "\udcff", "a\0", None, ("a", 1), ("a", ("b",)), -(10**30)]
        self.assertEqual(dict(tallyho.Counter(keys).items()), collections.Counter(keys))

    def test_a_refusal_keeps_the_counts(self):
        counter = tallyho.Counter("aab", memory="1M")
        for error, keys in [
            (TypeError, [1.5]),
            (TypeError, 5),
            (ValueError, {"a": -1}),
            (tallyho.Error, ["x" * 99999]),
        ]:
            with self.subTest(error), self.assertRaises(error):
                counter.update(keys)
        self.assertEqual(counter.most_common(), [("a", 2), ("b", 1)])

    def test_lost_counts_are_not_taken_for_none(self):
        counter = tallyho.Counter(["a"], memory="1M", temp_dir="no such folder")
        with self.assertRaisesRegex(tallyho.Error, "no such folder"):
            counter.update(map(str, range(200_000)))
        with self.assertRaisesRegex(tallyho.Error, "lost the counts"):
            counter.most_common()

    def test_ctrl_c_keeps_the_counts(self):
        counter = tallyho.Counter()
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        self.addCleanup(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, signal.default_int_handler))
        with self.assertRaises(KeyboardInterrupt):
            counter.update(itertools.repeat("a"))
        self.assertGreater(counter["a"], 0)

    def test_threads_take_turns(self):
        counter = tallyho.Counter()

        def work(_):
            counter.update(str(number % 50) for number in range(5000))
            return counter.most_common(1)

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(20)))
        self.assertEqual(counter.most_common(1), [("0", 2000)])
