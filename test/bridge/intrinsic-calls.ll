; Intrinsics without an opcode, for which the attributes of the declaration do not say all.
; RUN: hone -O2 -verify-each -S %s | FileCheck %s

; CHECK-LABEL: @volatile_fill(
; CHECK: {{^}}loop:
; CHECK: memset.inline
define void @volatile_fill(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.memset.inline(ptr %p, i8 0, i64 8, i1 true)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; With no alignment it would assume that of the vector.
; CHECK-LABEL: @merged_loads(
; CHECK: @llvm.vp.load{{.*}}(ptr align 1 %p
define <4 x i32> @merged_loads(ptr %p, <4 x i1> %mask, i1 %c) {
  br i1 %c, label %one, label %other
one:
  %a = call <4 x i32> @llvm.vp.load(ptr align 1 nonnull %p, <4 x i1> %mask, i32 4)
  ret <4 x i32> %a
other:
  %b = call <4 x i32> @llvm.vp.load(ptr align 1 %p, <4 x i1> %mask, i32 4)
  call void @other()
  ret <4 x i32> %b
}
declare void @other()
