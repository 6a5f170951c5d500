// Calls that are left, or taken, for the sake of the caller's own callers or of size.
// RUN: clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: hone -passes='function(sroa),inline' -verify-each -S %t.bc | FileCheck %s

void work(int);
#define WORK5 work(x), work(x), work(x), work(x), work(x)

void grow(int x) { WORK5; }
static void push(int x) {
  if (x)
    grow(x);
}

// The slow path stays a call, so that the fast one is small enough to be inlined.
// CHECK-LABEL: @fast_paths(
// CHECK-NOT:     call
// CHECK:         call void @grow(
// CHECK-NOT:     @push
// CHECK:         call void @grow(
void fast_paths(int x, int y) { push(x), push(y); }

// CHECK-LABEL: @has_no_callers(
// CHECK-NOT:     @grow
// CHECK:         ret void
void has_no_callers(int x) {
  if (x)
    grow(x);
}

#define SMALL __attribute__((minsize))
SMALL static void shared(int x) { WORK5; }
SMALL __attribute__((always_inline)) static inline void copied(int x) { shared(x); }
SMALL __attribute__((cold)) static void rare(int x) { WORK5; }

// CHECK-LABEL: @small_code(
// CHECK-COUNT-2: call void @shared(
// CHECK-NOT:     @rare
// CHECK:         ret void
SMALL void small_code(int x) { copied(x), copied(x), rare(x); }
