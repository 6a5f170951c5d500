#!/usr/bin/env python3
"""Compares the checksums of random C programs over arrays of structs, before and after optimization."""

import functools
import sys

import harness
from generator.records import generate_program

if __name__ == "__main__":
    check = functools.partial(harness.check_programs, "records.c", generate_program)
    sys.exit(harness.main(harness.argument_parser(__doc__, count=500), "programs", check, batch=1))
