"""One query on a cluster.

Map tasks count slices of the input into saved results, sharded by a fixed hash of the key. Reduce tasks merge one
shard each, and keep its leaders: the rows that could be shown. The driver merges those.
"""

import json
import os
import re
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import tallyho_tasks
from pyspark import RDD, SparkConf, SparkContext, SparkFiles, StorageLevel, serializers
from tallyho_inputs import cut, is_url, list_files, pack
from tallyho_plan import Plan
from tallyho_tasks import HEAD_SIZE, PIECE_SIZE, JobError, Piece, Slice, Steps, assemble, execute, local_zone

SMALLEST_SPLIT = 32 << 20
LARGEST_SPLIT = 4 << 30
DOWNLOAD_SIZE = 32 << 20  # The driver takes a large result in portions of this size.
TASKS_PER_SHARD = 8  # On average, where there are more tasks than cores.
ARCHIVE = re.compile(r"\.(zip|tar(\.\w+)?|t[gx]z|tbz2|tzst)$")  # Its fields are not all in its head.

T = TypeVar("T")


@cache
def ship(context: SparkContext, binary: str) -> None:
    context.addFile(binary)
    context.addPyFile(tallyho_tasks.__file__)


@cache
def fetcher(context: Any) -> Any:
    """Compiles Fetcher.java with the compiler that Spark itself uses, and sends it to the executors."""
    compiler = context._jvm.org.codehaus.janino.SimpleCompiler()
    compiler.cook(Path(__file__).with_name("Fetcher.java").read_text())
    jar = Path(SparkFiles.getRootDirectory(), "tallyho-fetcher.jar")
    with zipfile.ZipFile(jar, "w") as archive:
        for name, code in compiler.getBytecodes().items():
            archive.writestr(f"{name}.class", bytes(code))
    context._jsc.addJar(str(jar))
    instance = compiler.getClassLoader().loadClass("Fetcher").newInstance()
    instance.configure(context._jsc.hadoopConfiguration(), HEAD_SIZE)
    return instance


def encode(slices: Sequence[Slice]) -> str:
    return json.dumps([asdict(each) for each in slices])


class Job:
    def __init__(self, context: SparkContext, conf: SparkConf, plan: Plan) -> None:
        self.context: Any = context
        self.conf = conf
        self.plan = plan
        self.steps = Steps(Path(plan.binary).name, self.task_limits() + plan.options, local_zone())

    def run(self, output: Path) -> str:
        """Writes what belongs on standard output to `output`, and returns what belongs on standard error."""
        files = list(list_files(self.context, self.plan.inputs))
        if "fields" in self.plan.traits:
            return self.show_fields(files, output)
        self.check_save()
        folder = self.make_folder()
        ship(self.context, self.plan.binary)
        if "takes-saved-query" in self.plan.traits and len(files) > 1:
            self.find_query(files)
        shards = self.count(self.divide(files))
        if folder:
            return self.write_parts(shards, folder)
        with tempfile.TemporaryDirectory() as scratch:
            return self.finish(assemble(self.download(self.merge(shards)), Path(scratch)), output)

    def size_setting(self, name: str) -> int:
        """0 where it is not set. As in Spark's own settings of memory, a bare number is in MiB."""
        text = re.sub(r"^\d+$", r"\g<0>m", self.conf.get(name, "0"))
        return int(self.context._jvm.org.apache.spark.network.util.JavaUtils.byteStringAsBytes(text))

    def task_limits(self) -> list[str]:
        """A task's cores, and half of its share of the memory outside the JVM. The user's options override them."""
        cores = int(self.conf.get("spark.task.cpus", "1"))
        tasks = int(self.conf.get("spark.executor.cores", str(cores))) // cores
        memory = self.size_setting("spark.executor.pyspark.memory") or self.size_setting(
            "spark.executor.memoryOverhead"
        )
        return [f"--threads={cores}", f"--memory={memory // tasks // 2}"]

    def check_save(self) -> None:
        save = self.plan.save
        if is_url(save) or not os.access(Path(save).parent, os.W_OK) and save not in ("", "-"):
            raise JobError.saying(f"cannot create {save}: expected a path in a folder that the driver can write")

    def make_folder(self) -> Path | None:
        if not (name := self.conf.get("spark.tallyho.folder", "")):
            return None
        if is_url(name) or self.plan.save or "all" not in self.plan.traits:
            raise JobError.saying("spark.tallyho.folder takes a path that the workers share, --all, and no --save", 2)
        folder = Path(name).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise JobError.saying(f"cannot write parts to {name}: the folder is not empty")
        return folder

    def spread(self, tasks: Sequence[Sequence[Slice]], work: Callable[[int, list[Slice]], Any]) -> "RDD[Any]":
        """Has the workers call `work` on each task's number and slices, now all local, and joins what it yields."""
        texts = self.context._jsc.parallelize([encode(task) for task in tasks], len(tasks))
        if any(each.remote for task in tasks for each in task):
            texts = texts.map(fetcher(self.context))
        deserializer: Any = serializers.UTF8Deserializer
        return RDD(texts, self.context, deserializer()).mapPartitionsWithIndex(
            lambda number, text: work(number, [Slice(**each) for each in json.loads("".join(text))])
        )

    def ask(self, files: Sequence[Slice], question: Callable[[list[Slice]], list[T]]) -> list[T]:
        """Puts a quick question about some files to the workers."""
        size = sum(each.size for each in files) // self.context.defaultParallelism
        return self.spread(pack(files, size), lambda _, slices: question(slices)).collect() if files else []

    def find_query(self, files: Sequence[Slice]) -> None:
        """A saved result brings the query for the text beside it too, which other tasks may read."""
        steps = self.steps
        queries = self.ask([each.between(1, 1) for each in files], lambda slices: [steps.find_query(slices)])
        self.steps = replace(steps, query=next(filter(None, queries), b""))

    def divide(self, files: Sequence[Slice]) -> list[list[Slice]]:
        steps = self.steps
        size = self.size_setting("spark.tallyho.splitSize")
        heads = [each.between(1, HEAD_SIZE) for each in files if each.size > (size or SMALLEST_SPLIT)]
        splittable = set(self.ask(heads, lambda slices: [each.name for each in slices if steps.is_splittable(each)]))
        share = -(-sum(each.size for each in files) // self.context.defaultParallelism)
        size = size or min(max(share, SMALLEST_SPLIT), LARGEST_SPLIT)
        return pack((part for file in files for part in (cut(file, size) if file.name in splittable else [file])), size)

    def count(self, tasks: Sequence[Sequence[Slice]]) -> "RDD[Piece]":
        """Each partition of the result is one shard of every task's counts."""
        steps = self.steps
        usual = max(min(len(tasks), self.context.defaultParallelism), len(tasks) // TASKS_PER_SHARD)
        shards = int(self.conf.get("spark.tallyho.shards", str(usual)))
        pieces = self.spread(tasks, lambda number, slices: steps.count(number, slices, shards))
        return pieces.partitionBy(shards, int).values()

    def merge(self, shards: "RDD[Piece]") -> "RDD[Piece]":
        steps, whole = self.steps, bool(self.plan.save)
        return shards.mapPartitionsWithIndex(lambda shard, pieces: steps.merge(shard, pieces, whole))

    def download(self, pieces: "RDD[Piece]") -> Iterator[Piece]:
        """The first piece of each result is usually all of it. Any others come a portion at a time."""
        pieces.persist(StorageLevel.DISK_ONLY)
        firsts = pieces.filter(lambda piece: piece.offset == 0).collect()
        yield from firsts
        if portions := -(-sum(first.size for first in firsts if first.size > PIECE_SIZE) // DOWNLOAD_SIZE):
            others = pieces.filter(lambda piece: piece.offset != 0).keyBy(lambda piece: (piece.file, piece.offset))
            yield from others.partitionBy(portions).values().toLocalIterator()
        pieces.unpersist()

    def finish(self, operands: Sequence[str], output: Path) -> str:
        save = [f"--save={self.plan.save}"] if self.plan.save else []
        stats = ["--stats"] if "stats" in self.plan.traits else []
        with output.open("wb") as file:
            return execute([self.plan.binary, *self.plan.options, *save, *stats, *operands], file).stderr.decode()

    def write_parts(self, shards: "RDD[Piece]", folder: Path) -> str:
        steps = self.steps
        notes = shards.mapPartitionsWithIndex(lambda shard, pieces: [steps.write_part(shard, pieces, folder)]).collect()
        for abandoned in folder.glob(".attempt-*"):
            abandoned.unlink(missing_ok=True)
        (folder / "_SUCCESS").touch()
        return "".join(notes)

    def show_fields(self, files: Sequence[Slice], output: Path) -> str:
        heads = encode([each if ARCHIVE.search(each.name) else each.between(0, HEAD_SIZE) for each in files])
        if any(each.remote for each in files):
            heads = fetcher(self.context).call(heads)
        return self.finish([word for each in json.loads(heads) for word in Slice(**each).arguments()], output)
