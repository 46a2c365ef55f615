"""Runs tallyho on Apache Spark: spark-submit tallyho_spark.py [OPTIONS] INPUT...

docs/spark.md is the manual.
"""

import contextlib
import os
import shutil
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark import SparkConf, SparkContext
from tallyho_job import Job
from tallyho_plan import Plan
from tallyho_tasks import JobError

HERE = Path(__file__).resolve().parent
# Where an unpacked tarball or a checkout has the build that needs only the C library.
PORTABLE = HERE / ("../../../bin" if HERE.match("share/tallyho/spark") else "../build/release/portable")


def find_binary(conf: SparkConf) -> str:
    name: str = conf.get("spark.tallyho.binary", "tallyho")
    if found := shutil.which(name, path=os.pathsep.join([str(PORTABLE), *os.get_exec_path()])):
        return os.path.abspath(found)
    raise JobError.saying(f"cannot find the program '{name}'; give its path as --conf spark.tallyho.binary=PATH")


def with_defaults(conf: SparkConf) -> SparkConf:
    cores = conf.get("spark.executor.cores", "1")
    conf.setIfMissing("spark.executor.memoryOverhead", f"{cores}g")  # The counting is done outside the JVM's heap.
    return conf.setIfMissing("spark.log.level", "ERROR")


def java() -> Any:
    jvm: Any = SparkContext._jvm
    return jvm.java


def check_intact(arguments: list[str]) -> None:
    """spark-submit passes the arguments through Java's strings, which replace the bytes that the locale lacks."""
    is_ascii = (
        java().nio.charset.Charset.forName(java().lang.System.getProperty("sun.jnu.encoding")).name() == "US-ASCII"
    )
    for argument in arguments:
        if "\ufffd" in argument or is_ascii and "??" in argument:
            raise JobError.saying(f"spark-submit may have changed '{argument}'; use UTF-8, and LC_ALL=C.UTF-8", 2)


def run(arguments: list[str], output: Path) -> str:
    """Writes what belongs on standard output to `output`, and returns what belongs on standard error."""
    check_intact(arguments)
    conf = with_defaults(SparkConf())
    plan = Plan.ask(find_binary(conf), arguments)
    if plan.document:
        output.write_text(plan.document)
        return ""
    with SparkContext(appName="tallyho", conf=conf) as context:
        return Job(context, conf, plan).run(output)


def send(file: Path, descriptor: str) -> None:
    """Writes to the JVM's "out" or "err".

    Our own streams will not do: spark-submit joins the two, ignores a failure to write them, and drops what a slow
    reader has not taken when we exit.
    """
    io = java().io
    stream = io.FileOutputStream(getattr(io.FileDescriptor, descriptor))
    try:
        java().nio.file.Files.copy(io.File(str(file)).toPath(), stream)
    except Py4JJavaError as error:
        if (reason := error.java_exception.getMessage()) != "Broken pipe":
            raise JobError.saying(f"cannot write standard output: {reason}") from None


def exit_status(arguments: list[str], output: Path) -> int:
    try:
        sys.stderr.write(run(arguments, output))
        send(output, "out")
        return 0
    except Exception as error:
        known = JobError.behind(error)
        sys.stderr.write(known.message if known else traceback.format_exc())
        return known.status if known else 1


def main() -> int:
    SparkContext._ensure_initialized()
    with tempfile.NamedTemporaryFile() as output, tempfile.NamedTemporaryFile() as messages:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(messages.fileno(), stream.fileno())
        status = exit_status(sys.argv[1:], Path(output.name))
        sys.stderr.flush()
        with contextlib.suppress(JobError):
            send(Path(messages.name), "err")
    return status


if __name__ == "__main__":
    sys.exit(main())
