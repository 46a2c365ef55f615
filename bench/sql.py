"""Spells a question's SQL for ClickHouse or DuckDB, in the fastest form found for each."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from string import Template
from typing import Literal, NamedTuple

Dialect = Literal["clickhouse", "duckdb"]


class Term(NamedTuple):
    clickhouse: str
    duckdb: str


def both(text: str) -> Term:
    return Term(text, text)


@dataclass(frozen=True)
class Layout:
    """How a file holds its fields."""

    format: Literal["text", "access", "json", "csv", "logfmt"]
    names: dict[str, str] = field(default_factory=dict)  # What tallyho calls `$url` and the others.
    terms: dict[str, Term] = field(default_factory=dict)  # Where this file needs more care than TERMS takes.
    parses: str = ""  # The condition on records, if some do not.


def extract(text: str, pattern: str) -> Term:
    escaped = pattern.replace("\\", "\\\\")
    return Term(f"extract({text}, '{escaped}')", f"regexp_extract({text}, '{pattern}', 1)")


def extract_all(text: str, pattern: str) -> Term:
    escaped = pattern.replace("\\", "\\\\")
    return Term(f"extractAll({text}, '{escaped}')", f"regexp_extract_all({text}, '{pattern}')")


def replace_all(text: str, pattern: str, replacement: str) -> Term:
    arguments = f"{text}, '{pattern}', '{replacement}'"
    return Term(f"replaceRegexpAll({arguments})", f"regexp_replace({arguments}, 'g')")


def piece(text: str, separator: str, number: int) -> Term:
    return Term(
        f"splitByChar('{separator}', {text}, {number})[{number}]", f"split_part({text}, '{separator}', {number})"
    )


LETTERS = r"[\pL\pM\p{Nd}]+"
ID = "(?:[0-9]+|[0-9a-fA-F]{16,}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})"

TERMS = {
    "line": both("line"),
    "unnest": Term("arrayJoin", "unnest"),
    "lower": Term("lowerUTF8", "lower"),
    "tokens": Term("splitByWhitespace(line)", extract_all("line", r"\S+").duckdb),
    "agent_tokens": Term("splitByWhitespace($agent)", extract_all("$agent", r"\S+").duckdb),
    "words": extract_all("line", f"{LETTERS}(?:[''’]{LETTERS})*"),
    "spaced": Term("splitByChar(' ', line)", "string_split(line, ' ')"),
    "in_any_order": Term("settings parallelize_output_from_storages=1", ""),
    "in_order": Term("settings parallelize_output_from_storages=0", ""),
    "previous_word": Term(
        "lagInFrame(substringIndex(line, ' ', -1)) over (rows between 1 preceding and current row)",
        "lag(split_part(line, ' ', -1)) over ()",
    ),
    "first_word": piece("line", " ", 1),
    "neighbours": Term(
        "arrayMap((a, b) -> concat(a, ' ', b), arrayPopBack(w), arrayPopFront(w))",
        "[w[i] || ' ' || w[i + 1] for i in range(1, len(w))]",
    ),
    "get_target": extract("line", r'"GET (\S+)'),
    "without_numbers": replace_all("$url", "[0-9]+", "N"),
    "level": piece("line", " ", 3),
    "masked_message": replace_all("substring(line, 25)", "[^ ]*[0-9][^ ]*", "*"),
    "bytes_or_0": Term("toUInt64OrZero($bytes)", "coalesce($bytes_or_null, 0)"),
    "bytes_or_null": Term("toUInt64OrNull($bytes)", "try_cast($bytes as bigint)"),
    # quantileExact rounds a whole rank up; a level just below 0.95 makes it the nearest rank.
    "p95": Term("quantileExact(0.949999999999)($bytes_or_null)", "quantile_disc($bytes_or_null, 0.95)"),
    "path": both("$url"),
    "minute": both("substring($time, 1, 16) || ':00'"),
    "stamp_time": Term("parseDateTimeBestEffort(stamp)", "stamp::timestamp"),
    "instant": Term("parseDateTimeBestEffort($time)", "$time::timestamp"),
    "iso_hour": Term(
        "formatDateTime($stamp_time, '%Y-%m-%dT%H:00:00+00:00')",
        "strftime($stamp_time, '%Y-%m-%dT%H:00:00+00:00')",
    ),
}


def access_time(text: str) -> Term:
    return Term(f"parseDateTime({text}, '%d/%b/%Y:%H:%i%z')", f"strptime({text}, '%d/%b/%Y:%H:%M%z')::timestamp")


# `awk[N]` is the Nth field. to_sql() splits a line only as far as the statement needs.
ACCESS_TERMS = {
    "ip": both("awk[1]"),
    "seventh": both("awk[7]"),
    "url": both("awk[7]"),
    "status": both("awk[9]"),
    "bytes": both("awk[10]"),
    "agent": piece("line", '"', 6),
    "path": Term("cutQueryString($url)", "split_part($url, '?', 1)"),
    "minute": both("substring(awk[4], 2, 17) || substring(awk[5], 1, 5)"),
    "stamp_time": access_time("stamp"),
    "instant": access_time("$minute"),
    # Twice, because neighbouring ids share the slash between them.
    "route": both("left($ids_twice, -1)"),
    "ids_twice": replace_all("$ids_once", f"/{ID}/", "/:id/"),
    "ids_once": replace_all("$path || '/'", f"/{ID}/", "/:id/"),
}


def field_term(layout: Layout, name: str) -> Term:
    if layout.format == "json":
        steps = name.split(".")
        return Term(f"JSONExtractString(line, {', '.join(map(repr, steps))})", ".".join(f'"{step}"' for step in steps))
    if layout.format == "logfmt":
        return extract("line", f'(?:^| ){name}="?([^" ]*)')
    return both(f'"{name}"')


def json_columns(paths: list[list[str]]) -> dict[str, str]:
    """DuckDB's types for just these members."""

    def type_of(name: str) -> str:
        inner = json_columns([path[1:] for path in paths if path[0] == name and path[1:]])
        return "struct(" + ", ".join(f'"{k}" {v}' for k, v in inner.items()) + ")" if inner else "varchar"

    return {name: type_of(name) for name in dict.fromkeys(path[0] for path in paths)}


def source(layout: Layout, path: Path, used: list[str]) -> Term:
    name = "'" + str(path).replace("'", "''") + "'"
    lines = f"read_csv({name}, header=false, delim='\x01', quote='', auto_detect=false, columns={{'line': 'varchar'}})"
    if layout.format == "csv":
        structure = ", ".join(f'"{column}" String' for column in dict.fromkeys(used))
        return Term(f"file({name}, CSVWithNames, '{structure}')", f"read_csv({name}, header=true, all_varchar=true)")
    if layout.format == "json" and used:
        lines = f"read_ndjson({name}, columns={json_columns([column.split('.') for column in used])})"
    return Term(f"file({name}, LineAsString)", lines)


def to_sql(template: str, dialect: Dialect, layout: Layout, path: Path, baseline: Path | None) -> str:
    fields = {role: field_term(layout, name) for role, name in layout.names.items()}
    terms = TERMS | (ACCESS_TERMS if layout.format == "access" else fields) | layout.terms
    spelled = {name: getattr(term, dialect) for name, term in terms.items()}
    sql = " ".join(template.split("\n"))
    while (expanded := Template(sql).safe_substitute(spelled)) != sql:
        sql = expanded

    used = [layout.names[role] for role, term in fields.items() if getattr(term, dialect) in sql]
    files = {"records": path, "baseline": baseline or path}
    wrapper = f"(select * from {{}} where {layout.parses})" if layout.parses else "{}"
    sql = Template(sql).substitute(
        {role: wrapper.format(getattr(source(layout, file, used), dialect)) for role, file in files.items()}
    )
    last = max(map(int, re.findall(r"awk\[(\d+)]", sql)), default=0)
    nth = Term(rf"splitByChar(' ', line, {last})[\1]", r"split_part(line, ' ', \1)")
    return re.sub(r"awk\[(\d+)]", getattr(nth, dialect), sql)
