"""Each query once, as tallyho's options and as the exact equivalent in SQL.

`$url`, `$ip` and the like are fields, which a layout names. Other `$terms` are spelled by each SQL dialect.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Question:
    options: str
    sql: str
    clickhouse: str = ""  # Where its fastest form is another statement altogether.


def top(key: str, where: str = "true", limit: str = "limit 5") -> str:
    return f"select count(*) c, {key} k from $records where {where} group by k order by c desc, k {limit}"


def top_of(pieces: str, limit: int = 5, records: str = "$records") -> str:
    return (
        f"select count(*) c, k from (select $unnest({pieces}) k from {records})"
        f" group by k order by c desc, k limit {limit}"
    )


def top_by(measure: str) -> str:
    return f"select count(*) c, {measure} m, $path k from $records group by k order by m desc, k limit 5"


# The text of a time is parsed once for each different minute, rather than for each record.
HOURS = """select sum(c), $iso_hour k from (select count(*) c, $minute stamp from $records group by stamp)
group by k order by k"""

PAIRS = "select count(*) c, $status g, $url k from $records group by g, k"

CHANGES = """select sum(fresh) - sum(old) c, sum(fresh), sum(old), k from (
select count(*) fresh, 0 as old, $path k from $records group by k union all
select 0 as fresh, count(*) as old, $path k from $baseline group by k) group by k order by c desc, k limit 5"""

# N-grams cross line ends. Only those pairs need the lines in order, so the rest are counted in parallel.
BIGRAMS = """select count(*) c, k from (
select $unnest($neighbours) k from (select $spaced w from $records $in_any_order) union all
select previous || ' ' || word k from (select $previous_word previous, $first_word word from $records $in_order)
where previous <> '') group by k order by c desc, k limit 100"""

COLUMNS = ("time", "ip", "method", "url", "status", "bytes", "duration", "agent")


def for_grouped_column(value: str) -> str:
    """In a row of grouping sets, `value` with the place and the name of its column filled in."""
    cases = (f"when grouping(${name}) = 0 then {value.format(place, name)}" for place, name in enumerate(COLUMNS))
    return f"case {' '.join(cases)} end"


EACH = f"""select c, f, k from (select count(*) c, {for_grouped_column("{0}")} p, {for_grouped_column("'{1}'")} f,
{for_grouped_column("${1}")} k from $records group by grouping sets ({", ".join(f"(${name})" for name in COLUMNS)}))"""

QUESTIONS = {
    "lines": Question("-n 5", top("$line")),
    "lines-100": Question("-n 100", top("$line", limit="limit 100")),
    "lines-all": Question("--all", top("$line", limit="")),
    "spaced-tokens": Question("--tokens -n 100", top_of("$spaced", 100)),
    "tokens": Question("--tokens -n 5", top_of("$tokens")),
    "words": Question("--words -n 5", top_of("$words")),
    "bigrams": Question("--tokens --ngrams 2 -n 100", BIGRAMS),
    "field-bigrams": Question(
        "-k $agent --tokens --ngrams 2 -n 5",
        top_of("$neighbours", records="(select $agent_tokens w from $records)"),
    ),
    "level": Question("-k level -n 5", f"select c, lower(k) from ({top('$level')})"),
    # The peers only mask the words that have a digit, so their rows differ.
    "patterns": Question("--patterns -n 5", top("$masked_message")),
    "field": Question("-k $seventh -n 5", top("$seventh")),
    "url": Question("-k $url -n 5", top("$url")),
    "agent": Question("-k $agent -n 5", top("$agent")),
    "two-keys": Question(
        "-k $ip,$status -n 5",
        "select count(*) c, $ip a, $status b from $records group by a, b order by c desc, a, b limit 5",
    ),
    "route": Question("-k $route -n 5", top("$route")),
    "ignore-case": Question("-k $url -i -n 5", top("$lower($url)")),
    "grep": Question("-k $url -g iPhone -n 5", top("$url", "line like '%iPhone%'")),
    "where": Question("-k $ip -w $status=5xx -n 5", top("$ip", "$status like '5__'")),
    "since": Question("-k $url --since 2025-03-04 -n 5", top("$url", "$instant >= '2025-03-04 00:00:00'")),
    "regex": Question(r"""-e '"GET (\S+)' -n 5""", top("$get_target", "k <> ''")),
    "replace": Question("-k $url --replace '[0-9]+' N -n 5", top("$without_numbers")),
    "all": Question("-k $url --all", top("$url", limit="")),
    "sum": Question("-k $path --sum $bytes -n 5", top_by("sum($bytes_or_0)")),
    "max": Question("-k $path --max $bytes -n 5", top_by("max($bytes_or_null)")),
    "distinct": Question("-k $path --distinct $ip -n 5", top_by("count(distinct $ip)")),
    "percentile": Question("-k $path --percentile 95:$bytes -n 5", top_by("$p95")),
    "every": Question("--every 1h", HOURS),
    "per": Question(
        "-k $url --per $status -n 5",
        f"{PAIRS} qualify row_number() over (partition by g order by c desc, k) <= 5 order by g, c desc, k",
        clickhouse=f"{PAIRS} order by g, c desc, k limit 5 by g",
    ),
    "each": Question(
        "--each",
        f"{EACH} qualify row_number() over (partition by p order by c desc, k) <= 10 order by p, c desc, k",
        clickhouse=f"{EACH} order by p, c desc, k limit 10 by p",
    ),
    "vs": Question("-k $path -n 5 --vs $baseline", CHANGES),
}
