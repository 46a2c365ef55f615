import datetime
import importlib.metadata
import inspect
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from decimal import Decimal
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import tallyho
from support import COMMAND, ROOT, PackageTest

# A job that a script puts in the background starts with this signal ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Package(PackageTest):
    def test_is_installed_with_the_command_and_needs_nothing(self):
        self.assertFalse(Path(tallyho.__file__).is_relative_to(ROOT))
        self.assertIsNone(importlib.metadata.requires("tallyho"))
        self.assertEqual(subprocess.check_output([COMMAND, "-V"], text=True), f"tallyho {tallyho.__version__}\n")
        script = "import sys, tallyho; tallyho.top('access.log'); print({'pyarrow', 'pandas'} & set(sys.modules))"
        self.assertEqual(subprocess.check_output([sys.executable, "-c", script]), b"set()\n")

    def test_stub_and_signature_have_the_same_keywords(self):
        stub = (Path(tallyho.__file__).parent / "_options.pyi").read_text()
        typed = [line.split(":")[0].strip() for line in stub.splitlines() if line.startswith(" ")]
        self.assertEqual(["source", *typed], list(inspect.signature(tallyho.top).parameters))
        self.assertFalse({"follow", "fields", "output", "help"} & set(typed))


class Paths(PackageTest):
    def test_gives_what_the_command_does(self):
        for options, flags in [
            ({"key": "url", "where": "status=5xx", "n": 5}, "-k url -w status=5xx -n 5"),
            (
                {"key": ["ip", 9], "mean": "bytes", "sum": "bytes", "all": True},
                "-k ip,9 --mean bytes --sum bytes --all",
            ),
            ({"key": "path", "replace": (r"\d+", "N"), "reverse": False, "per": None}, r"-k path --replace \d+ N"),
            ({"every": datetime.timedelta(hours=1), "percentile": ["95:bytes"]}, "--every 1h --percentile 95:bytes"),
            ({"key": "path", "vs": Path("access.log.1"), "memory": 2 << 20}, "-k path --vs access.log.1 -m 2M"),
            ({"words": True, "ignore_case": True, "since": datetime.date(2001, 2, 3)}, "--words -i --since 2001-02-03"),
        ]:
            with self.subTest(flags):
                expected = subprocess.check_output([COMMAND, *flags.split(), "-o", "json", "access.log"], text=True)
                self.assertEqual(tallyho.top("access.log", **options).format("json"), expected)

    def test_rows_are_named_tuples(self):
        Path("-sales.csv").write_text('count,"a, b",class,7\nx,1.50,,u\nx,2,,v\ny,,,u\n')
        result = tallyho.top("-sales.csv", key=["count", "class", '"7"'], per=None, sum="a, b", distinct="count", n=1)
        self.assertEqual(result.columns, ("count", "sum_a, b", "distinct_count", "count_2", "class", "7"))
        self.assertEqual(result[0]._fields, ("count", "sum_a_b", "distinct_count", "count_2", "class_", "field_7"))
        self.assertEqual(list(map(type, result[0])), [int, Decimal, int, str, str, str])
        self.assertEqual(pickle.loads(pickle.dumps(result[0])).sum_a_b, 2)
        self.assertEqual(tallyho.top("-sales.csv", key=["a, b"], n=1), [(1, "")])
        self.assertEqual(tallyho.top("-sales.csv", key="count", max="a, b"), [(2, 2, "x"), (1, None, "y")])

    def test_bytes_that_are_not_utf8_survive(self):
        Path("odd").write_bytes(b"\xff<b>\x1b\n")
        result = tallyho.top(b"odd", format="fields")
        self.assertEqual(os.fsencode(result[0].key), b"\xff<b>\x1b")
        self.assertEqual(pa.table(result)["key"].to_pylist(), [b"\xff<b>\x1b"])
        self.assertIn(r"\xff&lt;b&gt;", result._repr_html_())
        self.assertNotIn("\x1b", repr(result))

    def test_result_is_a_table(self):
        result = tallyho.top("app.jsonl", key="status", sum="duration", max="duration", all=True)
        rows = [row._asdict() for row in result]
        self.assertEqual(pa.table(result).to_pylist(), rows)
        self.assertEqual(pl.DataFrame(result).to_dicts(), rows)
        self.assertEqual(pd.DataFrame(result).to_dict("records"), rows)
        pa.table(tallyho.top("/dev/null")).validate(full=True)

    def test_saved_results_merge(self):
        tallyho.save("access.log.1", "before.th", key="status")
        self.assertEqual(tallyho.top(["before.th", "access.log"]), tallyho.top(Path().glob("access*"), key="status"))

    def test_errors_are_exceptions(self):
        for error, message, source, options in [
            (tallyho.Error, "cannot open nothing", "nothing", {}),
            (tallyho.Error, "did you mean 'status'", "access.log", {"key": "statos"}),
            (tallyho.UsageError, "at least 1M", "access.log", {"memory": "1K"}),
            (TypeError, "did you mean 'ngrams'", "access.log", {"ngram": 2}),
            (TypeError, "words: expected True or False", "access.log", {"words": "no"}),
            (TypeError, "replace: expected a pair", "access.log", {"replace": "x"}),
            (TypeError, "tallyho.Counter", [1, 2], {}),
            (ValueError, "NUL", "access.log\0", {}),
            (ValueError, "empty", [], {}),
        ]:
            with self.subTest(message), self.assertRaisesRegex(error, message):
                tallyho.top(source, **options)

    def test_notes_are_warnings(self):
        Path("broken.jsonl").write_text('{"a":1}\n{"a":1}\n{"a":\n')
        with self.assertWarnsRegex(tallyho.Note, "skipped 1 record") as caught:
            result = tallyho.top("broken.jsonl", key="a")
        self.assertEqual((caught.filename, result.records, result.skipped), (__file__, 3, 1))

    def test_releases_the_gil_and_stops_on_ctrl_c(self):
        reading, writing = os.pipe()
        self.addCleanup(os.close, reading)
        self.addCleanup(os.close, writing)
        batch = pa.record_batch({"a": range(100_000)})
        endless = pa.RecordBatchReader.from_batches(batch.schema, iter(lambda: batch, None))
        for source in f"/dev/fd/{reading}", endless:
            threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
            start = time.monotonic()
            with self.subTest(source), self.assertRaises(KeyboardInterrupt):
                tallyho.top(source, threads=2)
            self.assertLess(time.monotonic() - start, 5)

    def test_ctrl_c_within_a_producer_is_no_error(self):
        batches = (signal.raise_signal(signal.SIGINT) for _ in range(1))
        with self.assertRaises(KeyboardInterrupt):
            tallyho.top(pa.RecordBatchReader.from_batches(pa.schema({"a": pa.int64()}), batches))
