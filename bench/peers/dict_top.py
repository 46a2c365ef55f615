"""dict_top.py FILE: the top 5 lines, counted in a plain dict."""

import heapq
import sys

counts: dict[str, int] = {}
with open(sys.argv[1]) as file:
    for line in file:
        counts[line] = counts.get(line, 0) + 1
for line in heapq.nlargest(5, counts, key=counts.__getitem__):
    print(counts[line], line, sep="\t", end="")
