; RUN: hone -passes=mem2reg,instsimplify -print-changed -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=CHANGED --implicit-check-not=Dump --implicit-check-not=alloca
; CHANGED: IR Dump After mem2reg on in_memory
; CHANGED: IR Dump After instsimplify on adds_zero

; RUN: hone -passes=no-op-module,mem2reg,instsimplify -print-after=no-op-module,instsimplify -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=AFTER --implicit-check-not=Dump
; AFTER: IR Dump After no-op-module on in_memory
; AFTER: alloca
; AFTER: IR Dump After no-op-module on adds_zero
; AFTER: IR Dump After no-op-module on left_alone
; AFTER: IR Dump After instsimplify on in_memory
; AFTER: IR Dump After instsimplify on adds_zero

; Bisection stops after the first function. The optnone one never changes.
; RUN: hone -passes=mem2reg,instsimplify -opt-bisect-limit=2 -S %s 2> /dev/null | FileCheck %s --check-prefixes=CHECK,CUT
; RUN: hone -O3 -S %s | FileCheck %s --check-prefixes=CHECK,WHOLE
; CHECK-LABEL: @in_memory
; CHECK-NEXT:    ret i32 %x
; CHECK-LABEL: @adds_zero
; CUT-NEXT:      add i32 %x, 0
; WHOLE-NEXT:    ret i32 %x
; CHECK-LABEL: @left_alone
; CHECK-NEXT:    add i32 %x, 0

define i32 @in_memory(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = load i32, ptr %slot
  ret i32 %y
}

define i32 @adds_zero(i32 %x) {
  %y = add i32 %x, 0
  ret i32 %y
}

define i32 @left_alone(i32 %x) noinline optnone {
  %y = add i32 %x, 0
  ret i32 %y
}
