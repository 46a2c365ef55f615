"""polars_top.py FILE SOURCE N: prints the top N, and ends standard error with the seconds that it took."""

import sys
import time

import polars as pl

path, source, n = sys.argv[1:]
start = time.perf_counter()

if source == "csv":
    keys = pl.scan_csv(path, infer_schema=False).select(k="url")
elif source == "json":
    schema = {"request": pl.Struct({"uri": pl.String})}
    keys = pl.scan_ndjson(path, schema=schema).select(k=pl.col("request").struct.field("uri"))
else:
    line = pl.col("line")
    key = {
        "lines": line,
        "field": line.str.splitn(" ", 8).struct[6],
        "tokens": line.str.split(" ").explode(),
    }[source]
    lines = pl.scan_csv(path, has_header=False, separator="\x01", quote_char=None, schema={"line": pl.String})
    keys = lines.select(k=key)

top = keys.group_by("k").len().top_k(int(n), by="len").collect(engine="streaming")
print(time.perf_counter() - start, file=sys.stderr)
for text, count in top.sort("len", descending=True).iter_rows():
    print(count, text, sep="\t")
