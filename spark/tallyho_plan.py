"""What a command line asks for, as the binary reads it. cli/job_plan.hpp lists the facts."""

import os
from dataclasses import dataclass, field

from tallyho_tasks import execute


@dataclass
class Plan:
    binary: str
    document: str = ""
    options: list[str] = field(default_factory=list)
    inputs: list[tuple[str, bool]] = field(default_factory=list)  # Each with whether it is a baseline.
    save: str = ""
    traits: set[str] = field(default_factory=set)

    @staticmethod
    def ask(binary: str, arguments: list[str]) -> "Plan":
        plan = Plan(binary)
        for fact in os.fsdecode(execute([binary, "--plan", *arguments]).stdout).split("\0"):
            match fact.split("=", 1):
                case ["document", text]:
                    plan.document = text
                case ["option", argument]:
                    plan.options.append(argument)
                case ["input" | "baseline" as side, path]:
                    plan.inputs.append((path, side == "baseline"))
                case ["save", path]:
                    plan.save = path
                case ["trait", name]:
                    plan.traits.add(name)
        return plan
