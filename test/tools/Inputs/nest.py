"""Prints a module in which one kind of thing is nested deeply.

usage: nest.py KIND DEPTH
"""

import sys

kind, depth = sys.argv[1], int(sys.argv[2])


def use_type(name):
    print(f"@zero = global {name} zeroinitializer")
    print(f"""define i32 @f(ptr %from) {{
  %slot = alloca {name}
  %whole = load {name}, ptr %from
  store {name} %whole, ptr %slot
  %first = load i32, ptr %slot
  ret i32 %first
}}""")


def name_structs():
    print("%t0 = type { i32 }")
    for level in range(1, depth):
        print(f"%t{level} = type {{ %t{level - 1} }}")


if kind == "arrays":
    use_type("[1 x " * depth + "i32" + "]" * depth)
elif kind == "structs":
    name_structs()
    use_type(f"%t{depth - 1}")
elif kind == "aggregates":
    name_structs()
    constant = "".join(f"%t{level} {{ " for level in reversed(range(depth))) + "i32 7" + " }" * depth
    print(f"@seven = constant {constant}")
    print(f"define void @f(ptr %to) {{\n  store {constant}, ptr %to\n  ret void\n}}")
elif kind == "expressions":
    constant = (
        "i64 add (" * depth + "i64 ptrtoint (ptr @f to i64)" + ", i64 ptrtoint (ptr @f to i64))" * depth
    )
    print(f"@number = constant {constant}")
    print(f"define i64 @f() {{\n  ret {constant}\n}}")
elif kind == "metadata":
    print(f"!chain = !{{!{depth}}}\n!0 = !{{}}")
    for level in range(1, depth + 1):
        print(f"!{level} = !{{!{level - 1}}}")
else:
    sys.exit(f"unknown kind {kind}")
