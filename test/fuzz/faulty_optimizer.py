#!/usr/bin/env python3
"""A stand-in optimizer with a planted fault: faulty_optimizer.py OLD NEW FLAGS... INPUT -o OUTPUT.

It replaces the text OLD by NEW in the module, and optimizes nothing.
"""

import sys
from pathlib import Path

from tools import llvm, must

(old, new), source, target = sys.argv[1:3], sys.argv[-3], sys.argv[-1]
Path(target).write_text(must([llvm("opt"), "-S", source]).replace(old, new))
