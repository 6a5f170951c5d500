// At -O2 clang would track assignments, in records that only LLVM's passes keep true. A variable that stays
// in memory must be found there, and one that does not must follow its values.
// RUN: %hone-cc -g -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not=dbg_assign
// Input that has such records already comes out the same.
// RUN: clang -O2 -g -Xclang -disable-llvm-passes -emit-llvm -c %s -o - | opt -passes=declare-to-assign -S >%t
// RUN: grep dbg_assign %t && hone -O2 -S %t | FileCheck %s --implicit-check-not=dbg_assign
// CHECK: %[[SLOT:[0-9]+]] = alloca
// CHECK-DAG: #dbg_declare(ptr %[[SLOT]], ![[MEMORY:[0-9]+]],
// CHECK-DAG: %[[PRODUCT:[0-9]+]] = mul
// CHECK-DAG: #dbg_value(i32 %[[PRODUCT]], ![[VALUE:[0-9]+]],
// CHECK-DAG: ![[MEMORY]] = !DILocalVariable(name: "inMemory"
// CHECK-DAG: ![[VALUE]] = !DILocalVariable(name: "inRegister"

void change(int *);

int f(int x) {
  int inMemory = 1;
  change(&inMemory);
  int inRegister = x * inMemory;
  change(&inMemory);
  return inRegister;
}
