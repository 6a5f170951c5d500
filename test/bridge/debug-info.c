// Locations and variables survive the round trip, and then inlining.
// RUN: clang -O2 -g -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: hone -force-round-trip -verify-each -passes=verify -S %t.bc | FileCheck %s
// RUN: hone -O2 -verify-each %t.bc | llc -filetype=obj -o %t.o
// RUN: llvm-dwarfdump --verify %t.o
// RUN: llvm-dwarfdump %t.o | FileCheck %s --check-prefix=DWARF

// CHECK-LABEL: @total(
// CHECK: #dbg_declare(ptr %{{.*}}, [[COUNT:![0-9]+]], !DIExpression(),
// CHECK: call i32 @square({{.*}}), !dbg [[CALL:![0-9]+]]
// CHECK: #dbg_label(
// CHECK-DAG: [[COUNT]] = !DILocalVariable(name: "count"

// DWARF: DW_AT_name ("total")
// DWARF: DW_AT_location
// DWARF: DW_AT_name ("count")
// DWARF: DW_TAG_inlined_subroutine
// DWARF-NEXT: DW_AT_abstract_origin {{.*}}"square"

int source(int);

static int square(int side) { return source(side) * side; }

int total(int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i) {
    // CHECK-DAG: [[CALL]] = !DILocation(line: [[#@LINE+1]],
    sum += square(i);
    if (sum < 0)
      goto done;
  }
done:
  return sum;
}
