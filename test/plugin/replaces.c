// hone runs at the level asked for, and names itself in the object.
// RUN: %hone-cc %s -o %t && %t | FileCheck %s
// RUN: llvm-readelf -p .comment %t | grep 'hone [0-9]'
// RUN: %hone-cc -S -emit-llvm %s -o - | FileCheck %s --check-prefix=FOLDED
// CHECK: 49
// FOLDED: @printf({{.*}}, i32 noundef 49)
// RUN: env HONE_OPTIONS=-print-after=sroa %hone-cc -Oz -c %s -o %t.o 2>&1 | grep sroa

// LLVM's optimizer does not run, so if hone does nothing the call stays.
// RUN: env HONE_OPTIONS="-passes='no-op-module'" %hone-cc -O3 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=UNTOUCHED
// UNTOUCHED: call i32 @square(

// What is left of LLVM's pipeline builds no analysis of loops or memory.
// RUN: %hone-cc -O3 -g -Xclang -fdebug-pass-manager -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LEFT \
// RUN:     --implicit-check-not=LoopAnalysis --implicit-check-not=MemorySSA \
// RUN:     --implicit-check-not='Running pass: {{LowerExpect|CGProfile|AllocToken|AlwaysInliner}}'
// LEFT: Running pass: hone on

// At -O0 it changes nothing.
// RUN: %hone-cc -O0 -c %s -o %t.o && clang -O0 -c %s -o %t.plain.o && cmp %t.o %t.plain.o

// RUN: %hone-cc -Rpass=inline -fsave-optimization-record -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK
// RUN: grep 'Name: *Inlined' %t.opt.yaml
// REMARK: replaces.c:[[#]]:[[#]]: remark: 'square' inlined into 'main' [-Rpass=inline]

// RUN: env HONE_OPTIONS=-stat not %hone-cc -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=OPTION
// RUN: env HONE_OPTIONS=-passes=gnv not %hone-cc -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=PASS
// RUN: env HONE_OPTIONS='-o x' not %hone-cc -c %s -o %t.o 2>&1 | grep "unknown option '-o'"
// OPTION: error: hone: HONE_OPTIONS: unknown option '-stat'; did you mean '-stats'?
// PASS: error: hone: HONE_OPTIONS: unknown pass 'gnv'

// RUN: clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: opt -load-pass-plugin %plugin -O2 -S %t.bc | FileCheck %s --check-prefixes=FOLDED,NAMED
// RUN: opt -load-pass-plugin %plugin -passes='hone<O1>' -S %t.bc | FileCheck %s --check-prefixes=FOLDED,NAMED
// NAMED: !"hone {{[0-9]}}

// RUN: hone --plugin-path | xargs cmp %plugin

int printf(const char *, ...);

static int square(int x) { return x * x; }

int main(void) { printf("%d\n", square(7)); }
