# Written by `tallyho --generate python`.

from typing import TypedDict

from . import _keywords as types

class Options(TypedDict, total=False):
    key: types.Fields | None
    each: bool | None
    tokens: bool | None
    words: bool | None
    ngrams: int | None
    patterns: bool | None
    like: types.Texts | None
    message: types.Fields | None
    regex: types.Texts | None
    all_matches: bool | None
    stop: types.Sources | None
    replace: types.Pairs | None
    ignore_case: bool | None
    delimiter: types.Texts | None
    format: types.Texts | None
    log_format: types.Texts | None
    time_format: types.Texts | None
    no_header: bool | None
    encoding: types.Texts | None
    strict: bool | None
    grep: types.Texts | None
    exclude: types.Texts | None
    where: types.Texts | None
    since: types.Time | None
    until: types.Time | None
    time: types.Fields | None
    sum: types.Fields | None
    min: types.Fields | None
    max: types.Fields | None
    mean: types.Fields | None
    percentile: types.Texts | None
    distinct: types.Fields | None
    rate: types.Texts | None
    n: int | None
    top: int | None
    all: bool | None
    sort: types.Texts | None
    reverse: bool | None
    min_count: int | None
    per: types.Fields | None
    every: types.Span | None
    vs: types.Sources | None
    vs_before: types.Time | None
    memory: int | str | None
    strategy: types.Texts | None
    temp_dir: types.Path | None
    threads: int | None
