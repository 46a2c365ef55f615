"""Kernels for arm64 may have pages of 16 or 64 KiB. Mappings of such sizes work on any, so only the size is faked."""

import itertools

from harness import TALLYHO, CommandTest, release_only

QUERIES = [
    "-k 1 --all keys",
    "-k 1 --sum 2 --all --strategy sort keys",
    "-k 2 --percentile 50:2 --distinct 1 keys",
    "--ngrams 2 -i keys.gz",
    "-k 1 keys.tar.gz -m 8M",
]


@release_only
class Pages(CommandTest):
    def test_larger_ones_give_the_same_answers(self):
        self.shell("seq 90000 | awk '{ print \"key\" $1 * 7919 % 70001, $1 % 97 }' > keys")
        self.shell("gzip -k keys; tar -czf keys.tar.gz keys")
        budgets = {16 << 10: "1M", 64 << 10: "2M"}
        for size in budgets:
            self.shell(f"echo 'int getpagesize(void) {{ return {size}; }}' | cc -shared -xc - -o {size}.so")
        for (size, budget), query in itertools.product(budgets.items(), QUERIES):
            with self.subTest(query, size=size):
                result = self.run_program("env", f"LD_PRELOAD=./{size}.so", TALLYHO, "-m", budget, *query.split())
                self.assertEqual(result.stderr, b"")
                self.assertEqual(result.stdout, self.output(*query.split()))
