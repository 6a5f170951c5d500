// One function for each way in which passes move flow. The data is random and independent, so the profile has
// all that it takes to predict the counts of the optimized code.
#include <stdio.h>

#define KERNEL __attribute__((noinline))
enum { Calls = 4000, Size = 256 };

static volatile unsigned sink;
static unsigned long long state = 1;
int numbers[Size], others[Size];

KERNEL static unsigned pick(unsigned limit) {
  state = state * 6364136223846793005 + 1442695040888963407;
  return (state >> 33) % limit;
}
static int chance(unsigned percent) { return pick(100) < percent; }

// The edge with the constant goes past the second test.
KERNEL void bypassed(int known, int otherwise) {
  int flag = otherwise;
  if (known)
    sink = 1, flag = 1;
  if (flag)
    sink = 2;
  else
    for (int i = 0; i < 5; ++i)
      sink = i;
}

// The same, with a copy of the block.
KERNEL void threaded(int known, int otherwise) {
  int value = otherwise;
  if (known)
    sink = 1, value = 7;
  sink = 3;
  if (value > 0)
    sink = 2;
  else
    sink = pick(4), sink = 5;
}

KERNEL void threadedSwitch(int known, int otherwise) {
  int value = otherwise;
  if (known)
    sink = 1, value = 2;
  sink = 3;
  switch (value) {
  case 0: sink = 4; break;
  case 1: sink = pick(5); break;
  case 2: sink = 6, sink = 7; break;
  default: sink = pick(8) + pick(9);
  }
}

// The first branch becomes a select, and that a branch again once the second is inlined.
static int choose(int which, int otherwise) {
  int value = otherwise;
  if (which)
    value = 0;
  return value;
}
KERNEL void unfolded(int outer, int which, int otherwise) {
  int value = otherwise;
  if (outer)
    sink = 1, value = choose(which, pick(2));
  if (value == 0)
    sink = 2;
  else
    sink = pick(3), sink = 4;
}

KERNEL void joined(int a, int b) {
  if (a && b > 0)
    sink = 1;
}

KERNEL void chain(int a) {
  if (a == 1)
    sink = 1;
  else if (a == 5)
    sink = pick(2);
  else if (a == 9)
    sink = 3, sink = 4;
}

// It is always entered, and has two exits.
KERNEL void rotated(int stop) {
  for (int i = 0; i != 40; i += 1 + pick(30))
    if (i > 40 || chance(stop))
      break;
}

KERNEL void leavesAtOnce(int leaves, int n) {
  do {
    if (leaves)
      return;
    sink = pick(2);
  } while (--n);
  sink = 1;
}

KERNEL void switchLeaves(int kind, int n) {
  do {
    switch (kind) {
    case 0: return;
    case 1: sink = 1; break;
    default: sink = pick(2);
    }
  } while (--n);
  sink = 1;
}

KERNEL void unswitched(int mode, int n) {
  for (int i = 0; i < n; ++i) {
    sink = pick(2);
    if (mode)
      sink = 1;
  }
}

KERNEL void unswitchedInPart(int mode, int n) {
  for (int i = 0; i < n; ++i) {
    int other = chance(50);
    if (mode && other)
      sink = 1;
  }
}

KERNEL void unrolled(int n) {
  for (int i = 0; i < n; ++i)
    sink = i;
}

KERNEL void unrolledFully(void) {
  for (int i = 0; i < 4; ++i)
    if (chance(30))
      sink = i;
}

KERNEL void peeled(void) {
#pragma clang loop vectorize(disable)
  for (int i = 0; i < 12; ++i) {
    if (i == 0)
      sink = pick(2);
    sink = pick(3) + pick(4) + pick(5) + pick(6) + pick(7) + pick(8) + pick(9) + pick(10) + pick(11) + pick(12);
  }
}

KERNEL void vectorized(int n) {
  for (int i = 0; i < n; ++i)
    numbers[i] += others[i];
}

KERNEL void vectorizedKnown(void) {
  for (int i = 0; i < 203; ++i)
    numbers[i] ^= others[i] + 1;
}

KERNEL unsigned recursive(unsigned n, unsigned total) { return n ? recursive(n - 1, total + pick(9)) : total; }

// Inlined at its hot call, it keeps the calls of the other.
void shared(int a) {
  if (a)
    sink = pick(2);
}
void (*volatile sharedPointer)(int) = shared;
KERNEL void inlines(int a, int b) {
  shared(a);
  if (b)
    sharedPointer(a);
}

int main(void) {
  for (int call = 0; call < Calls; ++call) {
    bypassed(chance(60), chance(10));
    threaded(chance(70), chance(20));
    threadedSwitch(chance(70), pick(4));
    unfolded(chance(90), chance(90), chance(50));
    joined(chance(50), chance(30));
    chain(pick(10));
    rotated(30);
    leavesAtOnce(chance(50), 1 + pick(20));
    switchLeaves(pick(3), 1 + pick(20));
    unswitched(chance(20), 5 + pick(10));
    unswitchedInPart(chance(90), 5 + pick(10));
    unrolled(8 + pick(32));
    unrolledFully();
    peeled();
    vectorized(32 + pick(64));
    vectorizedKnown();
    sink = recursive(pick(10), 0);
    inlines(chance(40), chance(30));
  }
  printf("checksum %llx %d\n", state, numbers[7]);
}
