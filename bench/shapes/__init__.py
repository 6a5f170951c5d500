"""Programs of any size, in the shapes that are hardest for each analysis and pass.

Each is deterministic and free of undefined behaviour, and prints a checksum.
"""

from shapes import calls, control, loops, memory, programs, values
from shapes.builder import SHAPES, generate

__all__ = ["SHAPES", "calls", "control", "generate", "loops", "memory", "programs", "values"]
