// Inlined code keeps its lines, and its variables.
// RUN: clang -g -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: hone -passes='function(sroa),inline' -verify-each %t.bc -o %t.inlined.bc
// RUN: llvm-dis < %t.inlined.bc | FileCheck %s
// RUN: llc -filetype=obj %t.inlined.bc -o %t.o
// RUN: llvm-dwarfdump --verify --quiet %t.o

void use(int *);

static int inner(int n) {
  int kept = n + 1;
  for (int i = 0; i < n; ++i)
    use(&kept);
  return kept;
}

// CHECK-LABEL: @outer(
// CHECK:         [[SLOT:%.*]] = alloca i32
// CHECK:         #dbg_value(i32 %0, [[X:![0-9]+]]
// CHECK:         #dbg_value(i32 %0, [[N:![0-9]+]]
// CHECK:         #dbg_declare(ptr [[SLOT]], [[KEPT:![0-9]+]]
// CHECK:         call void @use({{.*}} !dbg [[USE:![0-9]+]]
// CHECK-DAG:   [[X]] = !DILocalVariable(name: "x"
// CHECK-DAG:   [[N]] = !DILocalVariable(name: "n"
// CHECK-DAG:   [[KEPT]] = !DILocalVariable(name: "kept"
// CHECK-DAG:   [[USE]] = !DILocation(line: 13, {{.*}} inlinedAt:
int outer(int x) { return inner(x); }
