// Variables stay visible when their slots are split and promoted.
// RUN: clang --target=x86_64-linux-gnu -g -O1 -Xclang -disable-llvm-passes -Xclang -fexperimental-assignment-tracking=disabled -fno-discard-value-names -emit-llvm -c %s -o %t.bc
// RUN: hone -passes=sroa -verify-each -S %t.bc -o %t.ll
// RUN: FileCheck %s --implicit-check-not=dbg_declare < %t.ll
// RUN: llc -filetype=obj %t.ll -o %t.o && llvm-dwarfdump --verify %t.o

struct Record {
  int key, count;
  char text[40];
};

// CHECK-LABEL: @update(
// CHECK: #dbg_declare(ptr %r{{[0-9]*}}, [[R:![0-9]+]], !DIExpression(DW_OP_LLVM_fragment, 64, 320)
// CHECK: #dbg_value(i32 7, [[R]], !DIExpression(DW_OP_LLVM_fragment, 32, 32)
// CHECK: [[COUNT:%.+]] = phi i32
// CHECK-NEXT: #dbg_value(i32 [[COUNT]], [[R]], !DIExpression(DW_OP_LLVM_fragment, 32, 32)
// CHECK: [[R]] = !DILocalVariable(name: "r"
void update(struct Record *stored, int reset) {
  struct Record r = *stored;
  if (reset)
    r.count = 7;
  r.key = r.count;
  *stored = r;
}
