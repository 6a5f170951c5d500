// Which calls are worth inlining.
// RUN: clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: hone -passes='function(sroa),inline' -verify-each -S %t.bc | FileCheck %s

void work(int);
void fail(void) __attribute__((noreturn));
void fill(char *);

#define TWICE(x) x x
#define WORK4 TWICE(TWICE(work(x);))
#define WORK8 TWICE(WORK4)
#define WORK32 TWICE(TWICE(WORK8))

void small(int x) { WORK4 }
void large(int x) { WORK32 }
__attribute__((noinline)) void forbidden(int x) {}

// CHECK-LABEL: @by_size(
// CHECK-NOT:     @small
// CHECK:         call void @large(
// CHECK-NEXT:    call void @forbidden(
void by_size(int x) {
  small(x);
  large(x);
  forbidden(x);
}

void medium(int x) {
  if (x) { WORK8 }
}
static inline void hinted(int x) {
  if (x) { WORK8 }
}

// CHECK-LABEL: @by_hint(
// CHECK:         call void @medium(
// CHECK-NOT:     @hinted
// CHECK:         ret void
void by_hint(int x) {
  medium(x);
  hinted(x);
  hinted(x + 1);
}

void large_unless_zero(int x) {
  if (x != 0) { WORK32 }
}

// CHECK-LABEL: @by_constant(
// CHECK-NEXT:    call void @large_unless_zero(i32 noundef 1)
// CHECK-NEXT:    ret void
void by_constant(void) {
  large_unless_zero(0);
  large_unless_zero(1);
}

void shuffles(int *p) { TWICE(TWICE(TWICE(TWICE(TWICE(p[0] = p[1]; p[1] = p[2];))))) }

// CHECK-LABEL: @by_stack_slot(
// CHECK:         call void @shuffles(ptr noundef %0)
// CHECK-NOT:     @shuffles
// CHECK:         ret i32
int by_stack_slot(int *p) {
  int own[3] = {0};
  shuffles(p);
  shuffles(own);
  return own[0];
}

static void called_once(int x) { WORK32 }
static void called_twice(int x) { WORK32 }

// CHECK-LABEL:   @by_count(
// CHECK-NOT:       @called_once
// CHECK-COUNT-2:   call void @called_twice(
void by_count(int x) {
  called_once(x);
  called_twice(x);
  called_twice(x);
}

// CHECK-LABEL: @before_failing(
// CHECK:         call void @small(
void before_failing(int x) {
  if (x == 4) {
    small(x);
    fail();
  }
}

// CHECK-LABEL: @for_size(
// CHECK:         call void @small(
__attribute__((minsize)) void for_size(int x) { small(x); }

void has_buffer(void) {
  char buffer[4096];
  fill(buffer);
}

// CHECK-LABEL: @recursive(
// CHECK:         call void @has_buffer(
void recursive(int x) {
  has_buffer();
  if (x)
    recursive(x - 1);
}
