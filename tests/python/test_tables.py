import collections
import datetime
import random
import sqlite3
import subprocess
from decimal import Decimal
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset
import pyarrow.parquet
import tallyho
from support import COMMAND, PackageTest

NOON = datetime.datetime(2024, 5, 1, 12)
LONG = "a string that no view can hold"

# A type, a value of it, and its text.
VALUES = [
    *[(kind, text, text) for kind in (pa.string(), pa.large_string(), pa.string_view()) for text in ("é", LONG)],
    *[(kind, b"abc", "abc") for kind in (pa.binary(), pa.large_binary(), pa.binary_view(), pa.binary(3))],
    *[(kind, -(1 << kind.bit_width - 1), None) for kind in (pa.int8(), pa.int16(), pa.int32(), pa.int64())],
    *[(kind, (1 << kind.bit_width) - 1, None) for kind in (pa.uint8(), pa.uint16(), pa.uint32(), pa.uint64())],
    (pa.bool_(), True, "true"),
    (pa.float16(), 1.5, "1.5"),
    (pa.float32(), 0.1, "0.1"),
    (pa.float64(), 100000.0, "100000"),
    (pa.float64(), -1e300, "-1e+300"),
    (pa.decimal32(5, 2), Decimal("-0.05"), None),
    (pa.decimal64(12, 0), Decimal(0), None),
    (pa.decimal128(38, 2), Decimal("-4294967296.50"), None),
    (pa.decimal128(5, -2), Decimal(1200), None),
    (pa.decimal256(76, 6), Decimal("9" * 70 + ".000001"), None),
    (pa.date32(), datetime.date(1969, 12, 31), None),
    (pa.date64(), NOON.date(), None),
    (pa.time32("s"), datetime.time(1, 2, 3), None),
    (pa.time64("ns"), datetime.time(1, 2, 3, 40), "01:02:03.00004"),
    (pa.timestamp("s"), NOON, "2024-05-01T12:00:00"),
    (pa.timestamp("ms", "Asia/Tokyo"), -1, "1969-12-31T23:59:59.999Z"),
    (pa.duration("us"), datetime.timedelta(seconds=-1.5), "-1.5s"),
    (pa.month_day_nano_interval(), (0, 1, 500), "86400.0000005s"),
    (pa.dictionary(pa.int8(), pa.string()), LONG, LONG),
    (pa.run_end_encoded(pa.int16(), pa.int64()), 7, "7"),
    (
        pa.struct({"a": pa.string(), "b": pa.list_(pa.int8())}),
        {"a": '"\n', "b": [1, None]},
        r'{"a":"\"\n","b":[1,null]}',
    ),
    *[(kind(pa.int8()), [1, 2], "[1,2]") for kind in (pa.large_list, pa.list_view, pa.large_list_view)],
    (pa.list_(pa.int8(), 2), [1, 2], "[1,2]"),
    (pa.map_(pa.string(), pa.int8()), {"k": 1}, '[{"key":"k","value":1}]'),
]


def counts(result):
    return {row[-1] if len(row) == 2 else row[1:]: row.count for row in result}


class Types(PackageTest):
    def test_each_becomes_text_in_slices_with_nulls(self):
        for kind, value, text in VALUES:
            with self.subTest(kind):
                array = pa.array([value, None, value] * 400, kind)
                column = pa.chunked_array([array[4:], array[:0], array[1:3]])
                result = tallyho.top(pa.table({"x": column}), key="x")
                self.assertEqual(result, [(798, text or str(value)), (400, "")])

    def test_integers_of_every_length(self):
        numbers = {sign * (10**power + step) for power in range(19) for step in (-1, 0, 1) for sign in (1, -1)}
        self.assertEqual({row.key for row in tallyho.top(pa.array(numbers), all=True)}, set(map(str, numbers)))

    def test_a_column_of_nulls_is_there(self):
        for kind in pa.null(), pa.string(), pa.dictionary(pa.int8(), pa.string()):
            self.assertEqual(tallyho.top(pa.table({"a": pa.nulls(3, kind)}), key="a"), [(3, "")])

    def test_a_union_is_refused_only_if_it_is_read(self):
        union = pa.UnionArray.from_sparse(pa.array([0], pa.int8()), [pa.array([1])])
        table = pa.table({"a": ["x"], "u": union})
        self.assertEqual(tallyho.top(table, key="a"), [(1, "x")])
        with self.assertRaisesRegex(tallyho.Error, "the column 'u' has the Arrow type"):
            tallyho.top(table, key="u")

    def test_measures_are_exact_and_have_units(self):
        table = pa.table({"x": [0.1, 0.2, None], "took": pa.array([1500, 250, 1], pa.duration("ms"))})
        result = tallyho.top(table, sum=["x", "took"], where="took>100ms")
        self.assertEqual((result, result.units), ([(2, Decimal("0.3"), Decimal("1.75"))], {"sum_took": "s"}))

    def test_times_come_from_the_one_column_that_has_them(self):
        times = [NOON + datetime.timedelta(minutes=40 * i) for i in range(4)]
        for column in pa.array(times), pa.array(times, pa.timestamp("ns", "UTC")):
            self.assertEqual([row.count for row in tallyho.top(pa.table({"at": column}), every="1h")], [2, 1, 1])
        latest = tallyho.top(pa.table({"at": times, "a": ["x"] * 4}), key="a", max="at", rate="a=x")
        self.assertEqual((latest[0].max_at[:19], latest[0][2]), ("2024-05-01T14:00:00", 1))
        self.assertEqual(pa.table(latest)["max_at"].to_pylist(), [latest[0].max_at])
        days_first = pa.table({"time": ["01/05/2024 10:00", "13/05/2024 10:00"]})
        self.assertEqual(tallyho.top(days_first, since="2024-05-02"), [(1, "13/05/2024 10:00")])


class Nesting(PackageTest):
    def test_paths_match_a_model(self):
        dice = random.Random(1)

        def several(make):
            return dice.choice([None, [make() for _ in range(dice.choice([0, 1, 2, 300]))]])

        def item():
            return {"name": dice.choice("abc"), "sizes": [dice.randrange(3) for _ in range(dice.randrange(3))]}

        rows = [{"user": {"id": dice.choice("uv")}, "items": several(item)} for _ in range(400)]
        table = pa.Table.from_pylist(rows)[7:]
        pairs = [(row["user"]["id"], item) for row in rows[7:] for item in row["items"] or []]
        for source in table, pl.from_arrow(table):
            for options, keys in [
                ({"key": "items[].name"}, [item["name"] for _, item in pairs]),
                (
                    {"key": "items.1.name"},
                    [r["items"][1]["name"] if len(r["items"] or []) > 1 else "" for r in rows[7:]],
                ),
                (
                    {"key": "user.id,items[].name,items[].sizes[]"},
                    [(user, item["name"], str(size)) for user, item in pairs for size in item["sizes"]],
                ),
                ({"key": "items[].name", "grep": '"id":"u"'}, [item["name"] for user, item in pairs if user == "u"]),
            ]:
                with self.subTest(options):
                    self.assertEqual(counts(tallyho.top(source, **options, all=True)), collections.Counter(keys))

    def test_mistakes_get_advice(self):
        table = pa.table({"a": [["x"]], "b": [["y"]], "2024": [{"city": "z"}]})
        for message, options in [
            ("two different lists", {"key": "a[],b[]"}),
            (r"such as 'a\[\]'", {"key": "a", "words": True}),
            ("did you mean '2024.city'", {"key": "2024.citi"}),
            ("write '\"2024\"'", {"key": 2024}),
            ("no column holds times", {"every": "1h"}),
        ]:
            with self.subTest(message), self.assertRaisesRegex(tallyho.Error, message):
                tallyho.top(table, **options)


class Libraries(PackageTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        dice = random.Random(2)
        cities = [f"city {'x' * dice.randrange(20)} {dice.randrange(9000)}" for _ in range(50_000)]
        cls.table = pa.table({"id": range(len(cities)), "city": cities, "amount": [len(c) / 4 for c in cities]})
        cls.table.to_pandas().to_csv("sales.csv", index=False)
        Path("sales").mkdir()
        pa.parquet.write_table(cls.table, "sales/0.parquet", row_group_size=9000)

    def test_each_gives_what_its_csv_does(self):
        sources = {
            "pyarrow": lambda: self.table,
            "batches": lambda: self.table.to_batches(7000),
            "dataset": lambda: pa.dataset.dataset("sales"),
            "scanner": lambda: pa.dataset.dataset("sales").scanner(),
            "dictionaries": lambda: pa.parquet.read_table("sales", read_dictionary=["city"]),
            "pandas": self.table.to_pandas,
            "pandas index": lambda: self.table.to_pandas().astype({"city": "category"}).set_index("city"),
            "Polars": lambda: pl.from_arrow(self.table),
            "Polars categories": lambda: pl.from_arrow(self.table).cast({"city": pl.Categorical}),
            "Polars lazy": lambda: pl.scan_parquet("sales"),
            "DuckDB": lambda: duckdb.read_parquet("sales/*"),
        }
        for options in [
            {"key": "city", "sum": "amount", "where": "id>=10", "all": True, "memory": "1M"},
            {"key": "CITY", "ngrams": 2, "percentile": "50:amount", "threads": 2},
        ]:
            expected = tallyho.top("sales.csv", **options)
            for name, source in sources.items():
                with self.subTest(name, **options):
                    self.assertEqual(tallyho.top(source(), **options), expected)

    def test_a_column_or_a_row_is_the_default_key(self):
        words = ["b", "a", "b"]
        for column in pd.Series(words), pl.Series(words), pa.array(words):
            self.assertEqual(tallyho.top(column), [(2, "b"), (1, "a")])
        result = tallyho.top(pd.DataFrame({"x, y": words, "n": 1}, index=[5, 3, 9]), n=1)
        self.assertEqual((result.columns, result), (("count", "x, y", "n"), [(2, "b", "1")]))
        each = tallyho.top(pl.DataFrame({"word": words, "n": 1}), each=True, n=1)
        self.assertEqual(each, [(2, "word", "b"), (3, "n", "1")])
        self.assertEqual(tallyho.top(pl.Series([words, ["b"]]), key="[]", n=1), [(3, "b")])

    def test_a_column_of_lines_gives_what_its_file_does(self):
        lines = pl.Series(Path("access.log").read_text().splitlines())
        for options in {"regex": r'" (\d+) (\d+)', "sum": 2, "exclude": "GET / "}, {"tokens": True, "grep": "/api/"}:
            self.assertEqual(tallyho.top(lines, **options), tallyho.top("access.log", **options))
        messages = pl.DataFrame({"id": [1, 2], "message": ["took 5 ms", "took 17 ms"]})
        self.assertEqual(tallyho.top(messages, patterns=True), [(2, "took <*> ms")])

    def test_columns_not_in_use_are_not_read(self):
        self.assertEqual(tallyho.top(pd.DataFrame({"a": ["x"], "b": [object()]}), key="a"), [(1, "x")])
        wrong = pa.schema({"id": pa.int64(), "city": pa.int64()})
        self.assertEqual(tallyho.top(pa.dataset.dataset("sales", schema=wrong), max="id")[0].max_id, 49_999)
        with self.assertRaisesRegex(tallyho.Error, "cannot read the table"):
            tallyho.top(pa.dataset.dataset("sales", schema=wrong), max="city")

    def test_tables_compare_and_merge_with_files(self):
        early, late = self.table.filter(pc.field("id") < 100), self.table.filter(pc.field("id") >= 100)
        tallyho.save(early, "early.th", key="city")
        self.assertEqual(tallyho.top(["early.th", late]), tallyho.top("sales.csv", key="city"))
        self.assertEqual(tallyho.top(late, key="city", vs=early), tallyho.top(late, vs="early.th"))
        self.assertEqual(tallyho.top("sales.csv", key="id", vs=early, reverse=True, n=1), [(0, 1, 1, "0")])

    def test_a_producer_stays_on_the_calling_thread(self):
        connection = sqlite3.connect(":memory:")  # It refuses other threads.
        self.addCleanup(connection.close)
        batches = (pa.record_batch({"a": connection.execute("select 1").fetchone() * 999}) for _ in range(300))
        reader = pa.RecordBatchReader.from_batches(pa.schema({"a": pa.int64()}), batches)
        self.assertEqual(tallyho.top(reader), [(299_700, "1")])

    def test_the_refusal_of_parquet_has_a_line_that_reads_it(self):
        message = subprocess.run([COMMAND, "sales/0.parquet"], capture_output=True, text=True, check=False).stderr
        line = message.split("`")[1].replace("FILE", "sales/0.parquet").replace("...", "'city'")
        self.assertEqual(eval(line), tallyho.top(self.table, key="city"))
