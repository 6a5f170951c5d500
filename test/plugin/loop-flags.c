// Each flag switches off its own transformation and no other, and the program computes the same.
// DEFINE: %{flag} =
// DEFINE: %{expect} = LOOP,BLOCK,UNROLLED
// DEFINE: %{check} = %hone-cc %{flag} %s -o %t && %t && %hone-cc %{flag} -S -emit-llvm %s -o - \
// DEFINE:   | FileCheck %s --check-prefixes=CHECK,%{expect}
// RUN: %{check}
// REDEFINE: %{flag} = -fno-vectorize
// REDEFINE: %{expect} = NO-LOOP,BLOCK,UNROLLED
// RUN: %{check}
// REDEFINE: %{flag} = -fno-slp-vectorize
// REDEFINE: %{expect} = LOOP,NO-BLOCK,UNROLLED
// RUN: %{check}
// REDEFINE: %{flag} = -fno-unroll-loops
// REDEFINE: %{expect} = LOOP,BLOCK,ROLLED
// RUN: %{check}

void loop(int *restrict to, const int *restrict from, int count) {
  for (int i = 0; i < count; ++i)
    to[i] += from[i];
}

// CHECK-LABEL: @block(
// BLOCK: <4 x i32>
// NO-BLOCK-NOT: x i32>
void block(int *restrict to, const int *restrict from) {
  to[0] += from[0];
  to[1] += from[1];
  to[2] += from[2];
  to[3] += from[3];
}

// CHECK-LABEL: @few(
// UNROLLED-NOT: br i1
// ROLLED: br i1
void few(volatile int *to) {
  for (int i = 0; i < 3; ++i)
    *to += i;
}

// CHECK-LABEL: @main(
// LOOP: llvm.loop.isvectorized
// NO-LOOP-NOT: llvm.loop.isvectorized
int main(void) {
  int to[20] = {0}, from[20] = {1, [19] = 2};
  loop(to, from, 20);
  block(to, from);
  few(to);
  return to[0] != 5 || to[19] != 2;
}
