; RUN: hone -passes=tailcallelim -verify-each -S %s | FileCheck %s

declare void @work(i32)
declare void @borrow(ptr captures(none))
declare void @keep(ptr)
declare i32 @setjmp(ptr) returns_twice

; CHECK-LABEL: @until_the_escape(
; CHECK: {{^  }}call void @borrow(
; CHECK-NEXT: tail call void @work(i32 1)
; CHECK-NEXT: {{^  }}call void @keep(
; CHECK-NEXT: {{^  }}call void @work(i32 2)
define void @until_the_escape() {
  %slot = alloca i32
  call void @borrow(ptr %slot)
  call void @work(i32 1)
  call void @keep(ptr %slot)
  call void @work(i32 2)
  ret void
}

; CHECK-LABEL: @escape_in_an_earlier_round(
; CHECK-NOT: tail call
define void @escape_in_an_earlier_round(ptr byval(i32) %copy, ptr %out) {
entry:
  br label %loop
loop:
  call void @work(i32 1)
  store ptr %copy, ptr %out
  br label %loop
}

; CHECK-LABEL: @may_return_twice(
; CHECK-NOT: tail call
define void @may_return_twice(ptr %buffer) {
  call i32 @setjmp(ptr %buffer)
  call void @work(i32 1)
  ret void
}

; CHECK-LABEL: @factorial(
; CHECK: [[N:%.*]] = phi i32 [ %n, %entry ], [ %less, %recurse ]
; CHECK-NEXT: [[TOTAL:%.*]] = phi i32 [ 1, %entry ], [ %product, %recurse ]
; CHECK-NOT: call
; CHECK: %product = mul i32 [[N]], [[TOTAL]]
; CHECK: [[R:%.*]] = mul i32 [[TOTAL]], %r
; CHECK-NEXT: ret i32 [[R]]
define i32 @factorial(i32 %n, i32 %base) {
entry:
  %more = icmp ne i32 %n, 0
  br i1 %more, label %recurse, label %exit
recurse:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less, i32 %base)
  %product = mul nsw i32 %n, %rest
  br label %exit
exit:
  %r = phi i32 [ %base, %entry ], [ %product, %recurse ]
  ret i32 %r
}

; CHECK-LABEL: @order_matters(
; CHECK: call float @order_matters(
define float @order_matters(float %x) {
  %rest = call float @order_matters(float %x)
  %sum = fadd float %x, %rest
  ret float %sum
}

; CHECK-LABEL: @work_after_the_call(
; CHECK: call void @work_after_the_call(
define void @work_after_the_call(ptr %p) {
  call void @work_after_the_call(ptr %p)
  store i8 0, ptr %p
  ret void
}

; The list is no stack slot, but it points into the frame.
; CHECK-LABEL: @arguments_in_the_frame(
; CHECK-NOT: tail call
; CHECK: ret void
define void @arguments_in_the_frame(ptr %list, ...) {
  call void @llvm.va_start(ptr %list)
  call void @keep(ptr %list)
  ret void
}
