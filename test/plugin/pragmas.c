// A loop pragma that is not followed gives clang's warning, once, and only after the last chance to follow it.
// RUN: %hone-cc -c -Xclang -verify %s -o %t.o
// RUN: %hone-cc -O1 -c -Xclang -verify %s -o %t.o
// RUN: %hone-cc -O1 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %hone-cc -O3 -g -c -Xclang -verify %s -o %t.o
// RUN: %hone-cc -Werror -flto=thin -c %s -o %t.o
// RUN: clang %hone-link -shared %t.o -o %t.so 2>&1 | grep 'loop not' | count 3
// RUN: %hone-cc -Werror -flto=full -c %s -o %t.o
// RUN: clang %hone-link -shared %t.o -o %t.so 2>&1 | grep 'loop not' | count 3

int next(void);

void followed(int *restrict to, const int *restrict from, int count) {
#pragma clang loop vectorize(enable) interleave_count(2)
  for (int i = 0; i < count; ++i)
    to[i] += from[i];
#pragma clang loop vectorize_width(8) unroll_count(2)
  for (int i = 0; i < count; ++i)
    to[i] *= from[i];
#pragma unroll 4
  for (int i = 0; i < count; ++i)
    to[i] = next();
#pragma unroll
  for (int i = 0; i < count; ++i)
    to[i] = next();
#pragma unroll
  for (int i = 0; i < 40; ++i)
    to[i] = next();
#pragma clang loop vectorize(disable) unroll(disable)
  for (int i = 0; i < count; ++i)
    to[i] -= from[i];
}

// -O1 unrolls nothing else.
// CHECK-LABEL: @unasked(
// CHECK: @next()
// CHECK-NOT: @next()
// CHECK: ret void
void unasked(void) {
  for (int i = 0; i < 3; ++i)
    next();
}

// clang-format off
void calls(int *to, int count) { _Pragma("clang loop vectorize(enable)") for (int i = 0; i < count; ++i) to[i] = next(); } // expected-warning {{loop not vectorized}}
void endless(void) { _Pragma("clang loop unroll(full)") while (next()) {} } // expected-warning {{loop not unrolled}}
void split(int *to, int count) { _Pragma("clang loop distribute(enable)") for (int i = 0; i < count; ++i) to[i] = next(); } // expected-warning {{loop not distributed}}
