"""Random pipelines of all the passes that the optimizer lists, with random parameters."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random

from tools import must

UNINTERESTING = ("print", "no-op", "verify")
LARGEST_NUMBER = 2000


@dataclass
class Pass:
    level: str
    name: str
    parameters: list[str] = field(default_factory=list)  # with their defaults

    def text(self, random: Random) -> str:
        def changed(parameter: str) -> str:
            name, _, number = parameter.partition("=")
            if number:
                return f"{name}={random.choice((1, 2, 4, 8, min(8 * int(number), LARGEST_NUMBER)))}"
            return name.removeprefix("no-") if name.startswith("no-") else f"no-{name}"

        parameters = ";".join(changed(parameter) for parameter in self.parameters if random.random() < 0.3)
        return f"{self.name}<{parameters}>" if parameters else self.name


def list_passes(hone: Sequence[str]) -> list[Pass]:
    passes: list[Pass] = []
    level = ""
    for line in must([*hone, "-print-passes"]).splitlines():
        if match := re.fullmatch(r"(\w+) passes:", line):
            level = match[1]
        elif match := re.match(r"  (\S+)", line):
            passes.append(Pass(level, match[1]))
        elif match := re.match(r"    <(\S+)>", line):
            passes[-1].parameters.append(match[1])
    return [item for item in passes if not item.name.startswith(UNINTERESTING)]


def random_pipeline(passes: Sequence[Pass], random: Random) -> str:
    def some(most: int, *levels: str) -> str:
        pool = [item for item in passes if item.level in levels]
        return ",".join(item.text(random) for item in random.choices(pool, k=random.randint(1, most)))

    groups: Sequence[tuple[float, Callable[[], str]]] = (
        (4, lambda: f"function({some(5, 'function')})"),
        (4, lambda: f"function(loop({random.choice(('', 'loop-rotate,'))}{some(4, 'loop')}))"),
        (2, lambda: f"cgscc({some(2, 'cgscc')},{some(3, 'cgscc', 'function')})"),
        (1, lambda: some(3, "module")),
        (0.5, lambda: f"default<{random.choice(('O1', 'O2', 'O3'))}>"),
    )
    weights = [weight for weight, _ in groups]
    steps = [make() for _, make in random.choices(groups, weights, k=random.randint(2, 6))]
    return ",".join(["function(sroa)"] * (random.random() < 0.7) + steps)
