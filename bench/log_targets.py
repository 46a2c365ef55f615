"""The targets for wrappers, named formats, folders and stop lists. Each is a cost beside a plainer run."""

import shlex
from collections.abc import Iterator
from dataclasses import replace

from inputs import Input
from targets import Case, Goal, Targets, named
from tools import JSON, Task

STAMP = "2025-06-27T17:55:11.123456789Z"

# Each wrapper as a sed script that puts it around lines, and the most that it may cost.
WRAPPERS = {
    "cri": (f"s/^/{STAMP} stdout F /", 1.5),
    "compose": ("s/^/web-1  | /", 1.5),
    "syslog": ("s/^/Jun 27 17:55:11 web1 app[71]: /", 1.5),
    "docker": (rf's/["\\]/\\&/g; s/^/{{"log":"/; s/$/\\n","stream":"stdout","time":"{STAMP}"}}/', 2.5),
}

# awk programs that write the requests of an access log as a load balancer would. $2 is the request.
BALANCERS = {
    "alb": 'print "h2 2025-06-27T17:55:11.101112Z app/shop/0a1b 192.0.2.1:5001 10.0.0.7:80 0.001 0.120 0.009'
    r' 200 200 40 512 \"" $2 "\" \"" $6 "\" ECDHE TLSv1.2"',
    "haproxy": 'print "192.0.2.1:5001 [27/Jun/2025:17:55:11.101] www shop/s1 10/0/30/69/109 200 2750 - - ----'
    r' 1/2/3/4/0 5/6 \"" $2 "\""',
    "envoy": r'print "[2025-06-27T17:55:11.101Z] \"" $2 "\" 200 - 120 9000 30 28 \"192.0.2.1\" \"" $6'
    r' "\" \"r-1\" \"shop.example\" \"10.0.0.7:80\""',
    "ingress-nginx": 'print $0 " 89 0.031 [shop-80] [] 10.0.0.8:80 512 0.030 200 5e20"',
}


def cases(targets: Targets) -> Iterator[Case]:
    def beside(name: str, task: Task, other: Input, bound: float, plain: str) -> Case:
        return Case(f"logs/{name}", targets.ours(task, "", other), Goal.TIME, bound, named(targets.ours(task), plain))

    app = Task("level", targets.data.generated("app.log", "app", 870))
    access = targets.about_log("url")
    yield Case(
        "logs/every", targets.ours(replace(app, question="every")), Goal.TIME, 1.5, named(targets.ours(app), "-k level")
    )
    for inside, task in {
        "text": app,
        "json": Task("url", targets.data.generated("events.jsonl", "json"), JSON),
    }.items():
        for name, (script, bound) in WRAPPERS.items():
            wrapped = task.input.filtered(f"{inside}-in-{name}.log", f"sed {shlex.quote(script)}")
            yield beside(f"{inside}-in-{name}", task, wrapped, bound, "the bare lines")
    for name, program in BALANCERS.items():
        log = access.input.filtered(f"{name}.log", f"mawk -F '\"' {shlex.quote('{ ' + program + ' }')}")
        yield beside(name, access, log, 1.5, "an access log")

    parts = access.input.scattered(10_000)
    by_names = targets.ours(access, "", parts)
    folder = replace(by_names, command=by_names.command.removesuffix("/*"))
    yield Case("logs/folder", folder, Goal.TIME, 1, named(by_names, "naming the files"))

    words = replace(targets.prose, question="words")
    commonest = words.input.filtered("stop.txt", f"{shlex.quote(str(targets.program))} --words -n 1000 | cut -f 2")
    stopped = targets.ours(words, f"--stop {commonest}")
    stopped = replace(stopped, inputs=(*stopped.inputs, commonest), question=f"stop {words.input}")
    yield Case("logs/stop", stopped, Goal.TIME, 1.1, named(targets.ours(words), "without --stop"))
