"""The Python package's targets. The Python that runs this must have the wheel, Polars, pyarrow and DuckDB."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

import polars as pl
import tools
from inputs import Data, Input, quote
from measure import Run
from targets import Case, Goal

TOP = 100
ROWS = 20_000_000  # At full size.


def as_parquet(lines: Input, column: pl.Expr | None = None, suffix: str = "") -> Input:
    def write(out: Path) -> None:
        keys = pl.scan_csv(lines.path, has_header=False, separator="\x01", quote_char=None, schema={"key": pl.String})
        (keys if column is None else keys.select(key=column)).sink_parquet(out)

    return Input(lines.path.with_suffix(f"{suffix}.parquet"), write, (lines,))


def timed(tool: str, command: str, file: Input, ours: bool = False) -> Run:
    return Run(tool, command, (file,), f"top {file}", breaks_ties=ours, times_itself=True, ours=ours)


def python(way: str, file: Input, ours: bool = False) -> Run:
    script = quote(tools.SCRIPTS / "python_top.py")
    command = f"{shlex.quote(sys.executable)} {script} {shlex.quote(way)} {file} {TOP}"
    return timed("tallyho" if ours else way, command, file, ours)


def clickhouse(file: Input) -> Run:
    sql = f"select count() n, key from file('{file.path}', Parquet) group by key order by n desc, key limit {TOP}"
    return timed("ClickHouse", tools.clickhouse_command(sql), file)


def cases(data: Data) -> Iterator[Case]:
    urls = as_parquet(data.urls("urls-1M.txt", data.scaled(1_000_000)))
    rival = python("collections.Counter", urls)
    yield Case("counter", python("tallyho.Counter", urls, ours=True), Goal.SPEEDUP, 2, (rival,))

    rows = data.cut_to(data.scaled(ROWS))
    few = rows.generated("words-few.txt", "zipf", 1000)
    columns = {
        "few": as_parquet(few),
        "skewed": as_parquet(rows.generated("words-zipf.txt", "zipf", rows.lines // 4)),
        "many": as_parquet(rows.generated("words-flat.txt", "flat", rows.lines // 4)),
        "few-integers": as_parquet(few, pl.col("key").hash() % 100_000, ".integers"),
    }
    for name, file in columns.items():
        rivals = python("Polars", file), python("Polars streaming", file)
        yield Case(f"polars/{name}", python("frame", file, ours=True), Goal.SPEEDUP, 2, rivals)
    for name, file in columns.items():
        for peer in python("DuckDB", file), clickhouse(file):
            yield Case(f"parquet/{name}/{peer.tool}", python("dataset", file, ours=True), Goal.SPEEDUP, 1, (peer,))
