"""The driver on a real cluster, against one process. Starting an application is slow, so most tests share one."""

import contextlib
import gzip
import os
import random
import runpy
import shlex
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from cluster import SETTINGS, SPARK_HOME, Cluster, wait_until
from pyspark import SparkConf, SparkContext
from tallyho_inputs import list_files
from tallyho_job import Job
from tallyho_plan import Plan
from tallyho_spark import with_defaults
from tallyho_tasks import JobError

ROOT = Path(__file__).resolve().parents[2]
TALLYHO = str(ROOT / "build/release/tallyho")

QUERIES = [
    "-k 7 -n 5 access.log",
    "-k path --sum bytes --mean bytes --distinct ip --percentile 95:bytes -o table access.log yesterday.gz",
    "-k request.uri --per status --max duration -r -n 3 --min-count 2 -o json app.jsonl",
    "--every 1h -w status=5xx --since 2024-05-01T12:00 -o csv logs/*.*",
    "-k path --vs yesterday.gz --vs access.th --since 2024-05-02T09:00 -o markdown access.log",
    "-k Note,city --sum price -i table.csv",
    "-k city --replace '[aeiou]' -- -n 1000 table.tsv",
    "--words --ngrams 2 -o uniq words.txt",
    "--all --sort key words.txt empty",
    "--sort count yesterday.gz access.th access.log",
    "--fields access.log table.csv",
]


def make_inputs():
    runpy.run_path(str(ROOT / "examples/make_logs.py"))["main"](Path())
    Path("yesterday.gz").write_bytes(gzip.compress(Path("access.log.1").read_bytes(), 1))
    Path("logs").mkdir()
    for name in ("access.log", "yesterday.gz"):
        os.link(name, f"logs/{name}")
    Path("logs/_SUCCESS").write_text("not data\n")
    Path("empty").touch()
    Path("cut.gz").write_bytes(Path("yesterday.gz").read_bytes()[:-100])
    alone("-k path --save access.th access.log.1")

    draw = random.Random(1)
    words = [draw.randbytes(draw.randint(1, 12)).replace(b"\n", b"") for _ in range(100_000)]
    lines = [draw.choice(words) + draw.choice([b"\n", b"\r\n"]) for _ in range(400_000)]
    lines[200_000] = b"longer than a slice " * 80_000 + b"\n"
    Path("words.txt").write_bytes(b"".join(lines) + b"unended")
    rows = [(f"city{draw.randrange(500)}", draw.choice(["1.25", "-", "7", "n/a"])) for _ in range(150_000)]
    Path("table.csv").write_text("Prices\ncity,price,note\n" + "".join(f'{c},{p},"a\nb,{c}"\n' for c, p in rows))
    Path("table.tsv").write_text("city\tprice\n" + "".join(f"{c}\t{p}\n" for c, p in rows))


def setUpModule():
    global cluster
    folder = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    unittest.enterModuleContext(contextlib.chdir(folder))
    # The workers are in another zone, and do not know the driver's by its name.
    os.environ["TZ"] = "Asia/Kolkata"
    os.environ["JAVA_TOOL_OPTIONS"] = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"  # For a quick start.
    cluster = unittest.enterModuleContext(Cluster(folder, {"TZ": "UTC", "TZDIR": str(folder)}))
    make_inputs()


def alone(command):
    return subprocess.run(f"{TALLYHO} {command}", shell=True, capture_output=True)


class InOneApplication(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        settings = SETTINGS | {
            "spark.hadoop.fs.viewfs.mounttable.store.link./data": Path.cwd().as_uri(),
            "spark.log.level": "OFF",
            "spark.task.maxFailures": "1",
        }
        SparkContext._ensure_initialized()
        conf = with_defaults(SparkConf().setAll(list(settings.items())))
        cls.context = cls.enterClassContext(SparkContext(cluster.url, "test", conf=conf))

    def spread(self, command, **settings):
        conf = with_defaults(SparkConf(loadDefaults=False))
        for name, value in ({"splitSize": "1500k", "shards": "3"} | settings).items():
            conf.set(f"spark.tallyho.{name}", value)
        notes = Job(self.context, conf, Plan.ask(TALLYHO, shlex.split(command))).run(Path("output"))
        return notes.encode()

    def check(self, command, equivalent=None, **settings):
        expected = alone(equivalent or command)
        self.assertEqual(expected.returncode, 0, expected.stderr)
        self.assertTrue(expected.stdout)
        notes = self.spread(command, **settings)
        self.assertTrue(Path("output").read_bytes() == expected.stdout, "the results differ")
        self.assertEqual(notes.replace(b"viewfs://store/data/", b""), expected.stderr)

    def failure(self, command, **settings):
        with self.assertRaises(Exception) as raised:
            self.spread(command, **settings)
        error = JobError.behind(raised.exception)
        self.assertIsNotNone(error, raised.exception)
        return error.status, error.message

    def test_queries_print_what_one_process_does(self):
        for query in QUERIES:
            with self.subTest(query):
                self.check(query)

    def test_folders_stand_for_their_files(self):
        self.check("-k ip logs", "-k ip logs/*.*")
        Path("mixed").mkdir()
        Path("mixed/logo").write_bytes(b"\x89PNG\r\n\x1a\n")
        Path("mixed/t.csv").write_text("a,b\n1,2\n")
        Path("mixed/current").symlink_to("access.log")
        Path("mixed/up").symlink_to("..")
        os.link("access.log", "mixed/access.log")
        subprocess.run(["tar", "cf", "mixed/all.tar", "access.log", "yesterday.gz"], check=True)
        self.check("-k @file,status -n 100 mixed")

    def test_files_are_listed_as_spark_lists_them(self):
        data = ["_day=1/a", "b", "c,d", "day=2/_hour=3/e"]
        others = ["_SUCCESS", "_metadata", "_temporary/0/f", ".staging/g", "b._COPYING_", "day=2/_temporary/h"]
        for name in data + others:
            Path("tree", name).parent.mkdir(parents=True, exist_ok=True)
            Path("tree", name).touch()
        for pattern, expected in {
            "tree": data,
            "tree/*": data,
            "tree/*/*": ["_day=1/a", "day=2/_hour=3/e"],
            "tree/*/*/?": ["day=2/_hour=3/e"],
            "tree/{b,b*,{_day=1/a,missing}}": ["_day=1/a", "b"],
            "tree/[^_bd]*": ["c,d"],
            r"tree/{c\,d,b}": ["b", "c,d"],
            "tree/_temporary/*": ["_temporary/0/f"],
            "tree/b._COPYING_": ["b._COPYING_"],
        }.items():
            for root in ("", "viewfs://store/data/"):
                with self.subTest(root + pattern):
                    files = list_files(self.context, [(root + pattern, False)])
                    self.assertEqual([each.name.partition("tree/")[2] for each in files], expected)

    def test_shards_as_inputs_are_checked(self):
        alone("-k ip --shards 2 --save old access.log.1")
        alone("-k ip --shards 2 --save new access.log")
        self.check("new.0 new.1", splitSize="1k")
        self.assertIn("different saves", self.failure("new.0 old.1", splitSize="1k")[1])

    def test_hadoop_urls_read_as_paths_do(self):
        for query in ("--all @words.txt", "-k city @table.tsv @table.csv", "-k ip --vs @logs/*.gz access.log"):
            with self.subTest(query):
                self.check(query.replace("@", "viewfs://store/data/"), query.replace("@", ""), splitSize="1100k")
        self.check("--fields viewfs://store/data/app.jsonl", "--fields app.jsonl")

    def test_only_files_that_allow_it_are_split(self):
        conf = with_defaults(SparkConf(loadDefaults=False)).set("spark.tallyho.splitSize", "100k")
        plan = Plan.ask(TALLYHO, ["-k1", "table.csv", "yesterday.gz", "viewfs://store/data/table.tsv", "access.log"])
        tasks = Job(self.context, conf, plan).divide(list(list_files(self.context, plan.inputs)))
        split = {Path(each.name).name for task in tasks for each in task if each.begin is not None}
        self.assertEqual(split, {"table.tsv", "access.log"})

    def test_saved_results_have_the_same_bytes(self):
        query = "-k ip --distinct path --since 5000d access.log yesterday.gz"
        self.spread(f"--save spread.th {query}")
        self.assertTrue(Path("spread.th").read_bytes() == alone(f"--save - {query}").stdout)

    def test_all_tasks_count_back_from_one_instant(self):
        plan = Plan.ask(TALLYHO, ["-k", "ts", "--since", "1s", "recent.jsonl"])
        Path("recent.jsonl").write_text(f'{{"ts": {time.time()}}}\n')
        time.sleep(1.1)
        Job(self.context, with_defaults(SparkConf(loadDefaults=False)), plan).run(Path("output"))
        self.assertRegex(Path("output").read_text(), r"^1\t")
        self.assertEqual(alone("-k ts --since 1s recent.jsonl").stdout, b"")

    def test_parts_hold_each_row_once(self):
        for number, query in enumerate(["--all -k ip --vs yesterday.gz access.log", "--all --every 1h access.log"]):
            with self.subTest(query):
                folder = Path(f"parts-{number}")
                self.assertEqual(self.spread(query, folder=str(folder)), b"")
                self.assertEqual(sorted(os.listdir(folder)), ["_SUCCESS", "part-00000", "part-00001", "part-00002"])
                rows = [row for part in folder.iterdir() for row in part.read_bytes().splitlines()]
                self.assertCountEqual(rows, alone(query).stdout.splitlines())
        self.assertIn("not empty", self.failure("--all access.log", folder="parts-0")[1])
        self.assertEqual(self.failure("access.log", folder="top")[0], 2)

    def test_mistakes_are_told_as_one_process_tells_them(self):
        for query in ("-k 99 access.log", "-g '(' access.log", "--save x --vs empty empty", "--sort size empty"):
            with self.subTest(query):
                expected = alone(query)
                self.assertEqual(self.failure(query), (expected.returncode, expected.stderr.decode()))

    def test_what_a_cluster_cannot_do_is_refused(self):
        for query, status, words in (
            ("-k 1", 2, "standard input"),
            ("-f access.log", 2, "--follow"),
            ("missing*", 1, "missing*"),
            ("viewfs://store/data/missing", 1, "missing"),
            ("unknown://store/data", 1, "unknown"),
            ("--save missing/result access.log", 1, "missing/result"),
        ):
            with self.subTest(query):
                found = self.failure(query)
                self.assertEqual(found[0], status)
                self.assertIn(words, found[1])


def submit(command, stdout=subprocess.PIPE, locale="C.UTF-8", **settings):
    settings = SETTINGS | {f"spark.tallyho.{name}": value for name, value in settings.items()}
    settings["spark.shuffle.readHostLocalDisk"] = "false"  # As between machines: a dead worker's files are gone.
    settings["spark.shuffle.io.retryWait"] = "100ms"
    job = subprocess.Popen(
        [SPARK_HOME / "bin/spark-submit", "--master", cluster.url]
        + [f"--conf={name}={value}" for name, value in settings.items()]
        + [ROOT / "spark/tallyho_spark.py", *shlex.split(command)],
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=os.environ | {"LC_ALL": locale},
    )
    unittest.addModuleCleanup(job.kill)
    return job


class ThroughSparkSubmit(unittest.TestCase):
    def test_a_bad_input_fails_with_our_message(self):
        job = submit("-k 1 access.log cut.gz")
        output, errors = job.communicate(timeout=120)
        self.assertEqual((job.returncode, output), (1, b""))
        self.assertIn(b"\n" + alone("cut.gz").stderr, errors)

    def test_arguments_that_java_has_mangled_are_refused(self):
        job = submit("-v é words.txt", locale="C")
        self.assertIn(b"LC_ALL=C.UTF-8", job.communicate(timeout=120)[1])
        self.assertEqual(job.returncode, 2)

    def test_a_failed_write_is_a_failure(self):
        with open("/dev/full", "wb") as full:
            job = submit("--help", full)
        self.assertIn(b"tallyho: cannot write standard output", job.communicate(timeout=120)[1])
        self.assertEqual(job.returncode, 1)


class WithAWorkerKilled(unittest.TestCase):
    def test_the_answer_stays_the_same(self):
        """The first worker to merge is killed as it starts, and its share of the map output is lost with it."""
        here = Path.cwd()
        Path("watched").write_text(f"""#!/bin/sh
            case "$*" in
              *--shards*) echo "$*" | grep -o -e '--range=[0-9:]*' >> {here}/counted;;
              *--leaders*) if grep -q . "$0.used" && ln -s "$0" {here}/victim; then exec sleep 100; fi;;
            esac
            case "$*" in *--shards*) echo yes > "$0.used";; esac
            exec {TALLYHO} "$@"
        """)
        Path("watched").chmod(0o755)
        query = "--all -v é -v '(?i)\\.css' words.txt"
        job = submit(query, binary=here / "watched", splitSize="1m", shards=4)
        wait_until(lambda: Path("victim").is_symlink() or job.poll() is not None, "a reduce task")
        cluster.kill(cluster.workers["worker-1" in os.readlink("victim")])
        output, errors = job.communicate(timeout=120)
        self.assertEqual(job.returncode, 0, errors)
        self.assertTrue(output == alone(query).stdout, "the results differ")
        counted = Path("counted").read_text().split()
        self.assertGreater(len(counted), len(set(counted)), "no slice had to be counted again")
