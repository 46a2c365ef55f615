"""Writes the made-up logs that the docs use into a folder: two days of a small shop, the second with an outage."""

import json
import random
import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple


class Page(NamedTuple):
    url: str
    weight: int
    size: int
    seconds: float


class Request(NamedTuple):
    time: datetime
    ip: str
    url: str
    status: int
    size: int
    seconds: float
    agent: str


PAGES = [
    Page("/", 220, 14_000, 0.02),
    Page("/static/site.css", 150, 31_000, 0.002),
    Page("/static/app.js", 120, 180_000, 0.004),
    Page("/api/cart", 90, 600, 0.05),
    Page("/products/{id}", 200, 22_000, 0.06),
    Page("/search?q={word}", 70, 9_000, 0.3),
    Page("/login", 40, 3_000, 0.12),
    Page("/api/checkout", 30, 900, 0.6),
    Page("/catalog.pdf", 8, 4_800_000, 0.9),
    Page("/wp-login.php", 12, 150, 0.001),
]
AGENTS = ["Mozilla/5.0 (iPhone) Safari/604.1", "Mozilla/5.0 (X11; Linux) Firefox/125.0", "curl/8.5.0"]
WORDS = ["saddle", "boots", "horn", "bridle", "coat"]
USERS = ["ann", "bo", "carla", "dev", "emil", "fay", "gus", "hana"]
REQUESTS_BY_HOUR = [2, 1, 1, 1, 1, 2, 3, 5, 7, 8, 9, 9, 10, 10, 9, 9, 9, 10, 11, 12, 11, 8, 5, 3]


def day(start: datetime, pages: list[Page], outage_hour: int | None) -> Iterator[Request]:
    # Only random() gives the same numbers in every version of Python.
    draw = random.Random(start.day)

    def skewed(limit: int) -> int:
        return int(limit * draw.random() * draw.random() * draw.random())

    tickets = [page for page in pages for _ in range(page.weight)]
    for hour, level in enumerate(REQUESTS_BY_HOUR):
        for second in sorted(int(3600 * draw.random()) for _ in range(60 * level + skewed(100))):
            page = tickets[int(len(tickets) * draw.random())]
            failing = hour == outage_hour and page.url.startswith("/api/")
            status = 502 if failing else 404 if page.url.endswith(".php") else 200
            yield Request(
                time=start + timedelta(hours=hour, seconds=second),
                ip=f"203.0.113.{1 + skewed(250)}",
                url=page.url.format(id=1 + skewed(300), word=WORDS[skewed(8) % len(WORDS)]),
                status=status,
                size=page.size + skewed(page.size // 10) if status == 200 else 150,
                seconds=round(page.seconds * (0.5 + skewed(600) / 100), 3),
                agent=AGENTS[skewed(9) % len(AGENTS)],
            )


def access_line(request: Request) -> str:
    return (
        f'{request.ip} - - [{request.time:%d/%b/%Y:%H:%M:%S %z}] "GET {request.url} HTTP/1.1" '
        f'{request.status} {request.size} "-" "{request.agent}"\n'
    )


def json_line(request: Request) -> str:
    inner = {"ip": request.ip, "uri": request.url}
    record = {"ts": request.time.isoformat(), "request": inner, "status": request.status, "duration": request.seconds}
    return json.dumps(record) + "\n"


def application_lines(requests: list[Request]) -> Iterator[str]:
    """What the shop's own code logs. A migration locks a table on one database, which causes the outage."""
    draw = random.Random(1)

    def below(limit: int) -> int:
        return int(limit * draw.random())

    def event(request: Request) -> tuple[str, str]:
        user, milliseconds = USERS[below(len(USERS))], round(request.seconds * 1000)
        if request.status == 502:
            return "ERROR", f"Query on db-2 timed out for {user}"
        if request.url == "/api/checkout" and below(20) == 0:
            return "ERROR", f"Card declined for order {10_000 + below(90_000)}"
        if request.url.startswith("/api/"):
            return "INFO", f"Query on db-{1 + below(3)} took {milliseconds} ms"
        if request.url == "/login":
            return "INFO", f"Login of {user} from {request.ip}"
        return "INFO", f"Served {request.url} in {milliseconds} ms"

    midnight = requests[0].time.replace(hour=0, minute=0, second=0)
    events = [(request.time, *event(request)) for request in requests if not request.url.startswith("/static/")]
    events += [
        (midnight + timedelta(hours=14, seconds=2), "INFO", "Migration 42 locks orders on db-2"),
        (midnight + timedelta(hours=15), "WARN", "Migration 42 cancelled on db-2"),
    ]
    return (f"{time:%Y-%m-%d %H:%M:%S} {level} {message}\n" for time, level, message in sorted(events))


def main(folder: Path) -> None:
    spring = [Page("/spring-sale", 65, 26_000, 0.03)]
    summer = [Page("/summer-sale", 55, 26_000, 0.03), Page("/api/checkout", 25, 900, 0.6)]
    yesterday = day(datetime(2024, 5, 1, tzinfo=UTC), PAGES + spring, outage_hour=None)
    today = list(day(datetime(2024, 5, 2, tzinfo=UTC), PAGES + summer, outage_hour=14))
    (folder / "app.jsonl").write_text("".join(map(json_line, today)))
    (folder / "shop.log").write_text("".join(application_lines(today)))
    (folder / "access.log.1").write_text("".join(map(access_line, yesterday)))
    (folder / "access.log").write_text("".join(map(access_line, today)))


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "."))
