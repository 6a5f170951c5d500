"""Prints a module of N functions that call and name one another: at random, or with `chain` in one line."""

import random
import sys

count = int(sys.argv[1])
is_chain = sys.argv[2:] == ["chain"]
rng = random.Random(1)


def callee(caller):
    if is_chain:
        return min(caller + 1, count - 1)
    lowest = max(caller - 5, 0) if rng.random() < 0.05 else min(caller + 1, count - 1)
    return rng.randrange(lowest, min(lowest + 40, count))


for n in range(count):
    linkage = "" if n % 7 == 0 else rng.choice(["internal", "linkonce_odr"])
    print(f"""
@slot{n} = internal constant ptr @f{callee(n)}
define {linkage} i32 @f{n}(i32 %x, ptr %p) {{
  %local = alloca i32
  store i32 %x, ptr %local
  %small = icmp ult i32 %x, {rng.randrange(100)}
  br i1 %small, label %direct, label %indirect
direct:
  %a = call i32 @f{callee(n)}(i32 {rng.randrange(100)}, ptr %p)
  store i32 %a, ptr %local
  br label %end
indirect:
  %target = load ptr, ptr @slot{n}
  %b = call i32 %target(i32 %x, ptr %p)
  store i32 %b, ptr %p
  br label %end
end:
  %old = load i32, ptr %local
  %new = load i32, ptr %p
  %sum = add i32 %old, %new
  ret i32 %sum
}}""")
