// Passes sort and hash values by their ids, so debug info must not change an id. Here constants are left in
// debug records alone: by inlining, and in the input of the second run.
// DEFINE: %{ids} = -disable-output -print-after-all
// RUN: clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.g.bc -g
// RUN: hone -O2 -j 1 %t.bc %{ids} 2> %t.ids && hone -O2 -j 1 %t.g.bc %{ids} 2>&1 | diff - %t.ids
// RUN: hone -passes=sroa,instsimplify %t.bc | hone -O2 -j 1 %{ids} 2> %t.ids
// RUN: hone -passes=sroa,instsimplify %t.g.bc | hone -O2 -j 1 %{ids} 2>&1 | diff - %t.ids

// RUN: hone -passes=sroa %t.g.bc | hone -O2 -S | FileCheck %s
// CHECK-LABEL: @outer(
// CHECK-DAG: #dbg_value(i32 -17,
// CHECK-DAG: #dbg_value(double 2.500000e+00,
// CHECK-DAG: #dbg_value(ptr getelementptr {{.*}}@table, i64 8),
// CHECK-DAG: #dbg_value(ptr null,

// A loop id that held only the locations of an inlined loop is gone.
// CHECK-LABEL: @serve(
// CHECK-NOT: llvm.loop
// CHECK: {{^}}}

int table[4];
void use(int);

static void inner(int x) {
  int number = -17;
  double real = 2.5;
  int *address = table + 2, *nothing = 0;
  use(x + 1);
}

void outer(int x) {
  inner(x);
  for (int i = 0; i < x; ++i)
    inner(i);
}

static void forever(void) {
  for (;;)
    use(0);
}

void serve(void) { forever(); }
