"""Prints a program in LLVM IR. Run it in bench/, as `python3 -m shapes`."""

import argparse
import sys

from shapes import SHAPES, generate

parser = argparse.ArgumentParser(prog="python3 -m shapes", description=__doc__)
parser.add_argument("size", type=int, help="about how many instructions each shape has, from 400 up")
parser.add_argument("shape", nargs="*", help="default: all, in one program")
parser.add_argument("-g", "--debug-info", action="store_true")
parser.add_argument("-o", type=argparse.FileType("w"), default=sys.stdout, metavar="FILE")
options = parser.parse_args()
if unknown := set(options.shape) - set(SHAPES):
    parser.error(f"no shape is called {min(unknown)}; bench/scaling.py --list names them")
options.o.write(generate(options.shape or list(SHAPES), options.size, options.debug_info))
