// Memory that is no local variable holds, after a longjmp, what was last written to it.
// RUN: clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: hone -O2 %t.bc -o - | lli -O0 | FileCheck %s
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#define OPAQUE __attribute__((noinline))

jmp_buf handler;
int *published;
volatile int limit = 5;

OPAQUE void bump(void) { *published += 10; }

OPAQUE void check(int count) {
  if (count == limit)
    longjmp(handler, 1);
}

// The pointer escapes after the handler in the graph, but before it in time.
OPAQUE int escapesLate(void) {
  int *cell = malloc(sizeof *cell);
  if (setjmp(handler)) {
    *cell = 1;
    bump();
    return *cell;
  }
  published = cell;
  check(limit);
  return 0;
}

OPAQUE int countsOnTheHeap(int trips) {
  int *count = calloc(1, sizeof *count);
  if (setjmp(handler))
    return *count;
  for (int trip = 0; trip < trips; ++trip) {
    ++*count;
    check(trip);
  }
  return -*count;
}

OPAQUE void writesTwice(int *restrict state) {
  *state = 1;
  check(limit);
  *state = 2;
}

int main(void) {
  // CHECK: escaped 11
  printf("escaped %d\n", escapesLate());
  // CHECK: counted 6
  printf("counted %d\n", countsOnTheHeap(limit + 5));
  // CHECK: state 1
  int *state = published;
  if (!setjmp(handler))
    writesTwice(state);
  printf("state %d\n", *state);
}
