; With no pipeline the module is copied. One dash or two, and "=" or a space, are all the same.
; RUN: hone -S %s | FileCheck %s
; RUN: hone < %s | hone --S - | FileCheck %s
; RUN: hone --passes no-op-function -j2 --o=%t.bc -S=false -- %s && llvm-dis < %t.bc | FileCheck %s
; CHECK: add i32 %x, 0

; RUN: hone -O2 -disable-output %s | count 0
; RUN: hone --version | FileCheck %s --check-prefix=VERSION
; VERSION: hone {{[0-9.]+}} (LLVM 22.
; RUN: hone --help | %python -c 'import sys; t = sys.stdin.readlines(); assert 9 < len(t) < 25 and max(map(len, t)) <= 81'

; RUN: hone -passes=no-op-function -time-passes -disable-output %s 2>&1 | FileCheck %s --check-prefix=TIME
; TIME-DAG: ms {{.*}}% (import)
; TIME-DAG: ms {{.*}}% no-op-function
; TIME: ms 100.0% total

; RUN: hone -S -mtriple=aarch64-linux-gnu -mcpu=neoverse-n1 -mattr=+sve -mattr=-crc %s \
; RUN:   | FileCheck %s --check-prefix=TARGET
; TARGET: target datalayout = "e-m:e-{{.*}}-n32:64-S128
; TARGET: target triple = "aarch64-unknown-linux-gnu"
; TARGET: #0 = { "target-cpu"="neoverse-n1" "target-features"="+sve,-crc" }
; TARGET: #1 = { "target-cpu"="own" "target-features"="+crc,+sve,-crc" }

; RUN: not hone -pases=print 2> %t
; RUN: not hone -o 2>> %t
; RUN: not hone -j many 2>> %t
; RUN: not hone -S=maybe 2>> %t
; RUN: not hone a.ll b.ll 2>> %t
; RUN: not hone -O2 -passes=print 2>> %t
; RUN: not hone -mtriple=abacus %s 2>> %t
; RUN: not hone -pass-remarks='(' -disable-output %s 2>> %t
; RUN: not hone -pass-remarks-output=%t.yaml -pass-remarks-format=prose -disable-output %s 2>> %t
; RUN: FileCheck %s --check-prefix=ERROR < %t
; ERROR:      error: unknown option '-pases'; did you mean '-passes'?
; ERROR-NEXT: error: '-o' needs a value
; ERROR-NEXT: error: '-j' takes a number, not 'many'
; ERROR-NEXT: error: '-S' takes true or false, not 'maybe'
; ERROR-NEXT: error: hone takes one input, but got 'a.ll' and 'b.ll'
; ERROR-NEXT: error: '-passes' gives a second pipeline; join the two, as in -passes='default<O2>,print'
; ERROR-NEXT: error: unknown architecture in '-mtriple=abacus'
; ERROR-NEXT: error: '(' is no valid pattern for remarks: parentheses not balanced
; ERROR-NEXT: error: {{.*}}format: 'prose'

define i32 @f(i32 %x) {
  %y = add i32 %x, 0
  ret i32 %y
}

define void @tuned() "target-cpu"="own" "target-features"="+crc" {
  ret void
}
