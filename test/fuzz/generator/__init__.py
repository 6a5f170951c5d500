"""Generates random functions in LLVM IR that end, and whose results the LangRef fixes exactly.

Each layer extends the one before: builder (blocks and SSA form), expressions, memory, statements.
`vectors`, `floats`, `unwinding`, `atomics`, `jumps`, `calls` and `hazards` each add a kind of code.
`arrays` builds loops and unrolled loops for the vectorizers, and `checked_loops` loops with bounds checks.
`module` adds a driver that calls the functions and prints their checksums.
`records` stands apart: it writes whole programs in C.
"""
