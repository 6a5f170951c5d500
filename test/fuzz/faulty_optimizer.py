#!/usr/bin/env python3
"""A stand-in optimizer with a planted fault: faulty_optimizer.py OLD NEW FLAG INPUT -o OUTPUT.

It replaces the text OLD by NEW in the module, and optimizes nothing.
"""

import sys
from pathlib import Path

from harness import llvm, must

old, new, _, source, _, target = sys.argv[1:]
Path(target).write_text(must([llvm("opt"), "-S", source]).replace(old, new))
