; A pass that found nothing runs again once the function has changed.
; RUN: hone -passes=instsimplify,mem2reg,instsimplify -S %s | FileCheck %s
; CHECK-LABEL: @after_a_change
; CHECK-NEXT:    ret i32 %x

define i32 @after_a_change(i32 %x) {
  %slot = alloca i32
  store i32 0, ptr %slot
  %zero = load i32, ptr %slot
  %y = add i32 %x, %zero
  ret i32 %y
}

; It also runs again once more is known about a callee.
; RUN: hone -passes='function(walk),cgscc(function-attrs),function(walk)' -S %s | FileCheck %s --check-prefix=CALLEE
; CALLEE-LABEL: @after_inference
; CALLEE-NEXT:    ret void

define void @pure() {
  ret void
}

define void @after_inference() {
  call void @pure()
  ret void
}
