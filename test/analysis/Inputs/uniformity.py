"""Checks print<uniformity> on random control flow against a model of a warp.

The model names each run of a block by the block and the iteration counts of the loops around it. Threads
with the same name run together, and must agree on all that hone calls uniform. Irreducible graphs have no
such names, and are left to the cases in uniformity.ll.
"""

import random
import re
import subprocess
import sys

FUNCTIONS, THREADS, STEPS, MASK = 300, 6, 150, 0xFFFFFFFF


def reaches(successors, start, avoided):
    seen, pending = set(), [start]
    while pending:
        if (block := pending.pop()) not in seen and block != avoided:
            seen.add(block)
            pending += successors[block]
    return seen


class Graph:
    """Each block merges `in` from its predecessors, computes `out`, and branches on it."""

    def __init__(self, rng):
        self.blocks = range(rng.randint(3, 12))
        last = self.blocks[-1]
        self.successors = [[b + 1] for b in range(last)] + [[]]
        for b in range(last):
            if rng.random() < 0.6:
                self.successors[b] = rng.sample([b + 1, rng.randint(b + 1, last)], 2)
        dominated = [set(self.blocks) - reaches(self.successors, 0, b) for b in self.blocks]
        self.dominators = [[d for d in self.blocks if b in dominated[d]] for b in self.blocks]
        latches = {}
        for b in range(1, last):
            if len(self.successors[b]) == 1 and rng.random() < 0.7:
                header = rng.choice(self.dominators[b][1:])
                self.successors[b].append(header)
                latches.setdefault(header, []).append(b)
        self.predecessors = [[p for p in self.blocks if b in self.successors[p]] for b in self.blocks]
        self.loops = {
            header: {header}.union(*(reaches(self.predecessors, b, header) for b in sources))
            for header, sources in latches.items()
        }
        self.factors = [rng.getrandbits(30) | 1 for _ in self.blocks]
        self.uses_thread = [rng.random() < 0.2 for _ in self.blocks]
        # A dominator's `out` may be used directly, even outside its loop.
        self.operands = [rng.choice(self.dominators[b]) for b in self.blocks]

    def text(self, name):
        lines = [f"define ptx_kernel void @{name}(i32 %seed) {{"]
        for b in self.blocks:
            lines.append(f"b{b}:")
            if b == 0:
                lines += ["%thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()", "%in0 = add i32 %seed, 0"]
            else:
                edges = [
                    f"[%out{p}, %b{p}]" for p in self.predecessors[b] for s in self.successors[p] if s == b
                ]
                lines.append(f"%in{b} = phi i32 {', '.join(edges)}")
            operand = f"%in{b}" if self.operands[b] == b else f"%out{self.operands[b]}"
            lines += [
                f"%out{b} = mul i32 {operand}, {self.factors[b]}",
                f"%key{b} = mul i32 %out{b}, {'%thread' if self.uses_thread[b] else 3}",
                f"%test{b} = icmp slt i32 %key{b}, 0",
            ]
            targets = ", ".join(f"label %b{s}" for s in self.successors[b])
            lines.append(["ret void", f"br {targets}", f"br i1 %test{b}, {targets}"][len(self.successors[b])])
        return "\n".join([*lines, "}"])

    def trace(self, seed, thread):
        """Yields each value's name, the name of the run of its block, and the value."""
        b, merged, outs, counts = 0, seed, {}, {}
        for _ in range(STEPS):
            counts = {h: counts.get(h, 0) + (h == b) for h, body in self.loops.items() if b in body}
            outs[b] = (merged if self.operands[b] == b else outs[self.operands[b]]) * self.factors[b] & MASK
            test = outs[b] * (thread if self.uses_thread[b] else 3) >> 31 & 1
            for name, value in (("in", merged), ("out", outs[b]), ("test", test)):
                yield f"{name}{b}", tuple(counts.items()), value
            if not self.successors[b]:
                return
            b, merged = self.successors[b][0 if test else -1], outs[b]


rng = random.Random(1)
graphs = [Graph(rng) for _ in range(FUNCTIONS)]
module = 'target triple = "nvptx64-nvidia-cuda"\n' + "\n".join(g.text(f"f{i}") for i, g in enumerate(graphs))
command = ["hone", "-disable-output", "-passes=print<uniformity>", "-"]
printed = subprocess.run(command, input=module, text=True, capture_output=True, check=True).stderr
claims = disagreements = 0
for graph, report in zip(graphs, printed.split("Uniformity of ")[1:], strict=True):
    uniform = set(re.findall(r"uniform %(\w+)", report))
    claims += len(uniform)
    for seed in (rng.getrandbits(32) for _ in range(4)):
        first = {}
        for thread in range(THREADS):
            for name, run, value in graph.trace(seed, thread):
                if first.setdefault((name, run), value) != value:
                    disagreements += 1
                    if name in uniform:
                        sys.exit(f"%{name} is not uniform in\n{graph.text('f')}")
assert claims > 10 * FUNCTIONS and disagreements > 10 * FUNCTIONS, (claims, disagreements)
