; Operations move across phis when that leaves fewer of them.
; RUN: hone -passes=instcombine -verify-each -S %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

; CHECK-LABEL: @stored_bool(
; CHECK: join:
; CHECK-NEXT: = phi i1 [ %d, %left ], [ false, %right ]
; CHECK-NEXT: ret
define i1 @stored_bool(i1 %c, i1 %d) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = zext i1 %d to i8
  br label %join
right:
  br label %join
join:
  %p = phi i8 [ %a, %left ], [ 0, %right ]
  %r = icmp ne i8 %p, 0
  ret i1 %r
}

; CHECK-LABEL: @member(
; CHECK: join:
; CHECK-NEXT: = phi i8 [ %x, %left ], [ 0, %right ]
; CHECK-NEXT: ret
define i8 @member(i1 %c, i8 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = insertvalue {i8, i8} poison, i8 %x, 1
  br label %join
right:
  br label %join
join:
  %p = phi {i8, i8} [ %a, %left ], [ zeroinitializer, %right ]
  %r = extractvalue {i8, i8} %p, 1
  ret i8 %r
}

; CHECK-LABEL: @alike(
; CHECK: join:
; CHECK-NEXT: = phi i32 [ %x, %left ], [ %y, %right ]
; CHECK-NEXT: = add nsw i32 %{{[^ ,]+}}, 1
define i32 @alike(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = add nuw nsw i32 %x, 1
  br label %join
right:
  %b = add nsw i32 %y, 1
  br label %join
join:
  %p = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %p
}

; CHECK-LABEL: @toggled_in_a_loop(
; CHECK: %p = phi i32 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT: %next = xor i32 %p, 1
define i32 @toggled_in_a_loop(ptr %more) {
entry:
  br label %loop
loop:
  %p = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = xor i32 %p, 1
  %c = load volatile i1, ptr %more
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %next
}

; CHECK-LABEL: @counter_is_not_negative(
; CHECK: zext nneg i32 %i
define i64 @counter_is_not_negative(ptr %more) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %r = sext i32 %i to i64
  %next = add nsw i32 %i, 1
  %c = load volatile i1, ptr %more
  br i1 %c, label %loop, label %exit
exit:
  ret i64 %r
}

; CHECK-LABEL: @counter_may_wrap(
; CHECK: sext i32 %i
define i64 @counter_may_wrap(ptr %more) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %r = sext i32 %i to i64
  %next = add i32 %i, 1
  %c = load volatile i1, ptr %more
  br i1 %c, label %loop, label %exit
exit:
  ret i64 %r
}

; CHECK-LABEL: @lexicographic(
; CHECK: [[FIRST:%.+]] = icmp slt i32 %x, %y
; CHECK: [[SECOND:%.+]] = icmp ult i32 %y, %x
; CHECK: phi i1 [ [[FIRST]], %entry ], [ [[SECOND]], %tie ]
; CHECK-NEXT: ret
define i1 @lexicographic(i1 %c, i32 %x, i32 %y) {
entry:
  %first = call i8 @llvm.scmp.i8(i32 %x, i32 %y)
  br i1 %c, label %tie, label %join
tie:
  %second = call i8 @llvm.ucmp.i8(i32 %y, i32 %x)
  br label %join
join:
  %order = phi i8 [ %first, %entry ], [ %second, %tie ]
  %r = icmp slt i8 %order, 0
  ret i1 %r
}

; Rust keeps its booleans in bytes.
; CHECK-LABEL: @boolean_in_a_byte(
; CHECK-NOT: i8
; CHECK: phi i1
; CHECK-NEXT: ret i1
define i1 @boolean_in_a_byte(i1 %c, i1 %d, i1 %e) {
entry:
  br i1 %c, label %more, label %join
more:
  %wide = zext i1 %d to i8
  %chosen = select i1 %e, i8 1, i8 %wide
  br label %join
join:
  %byte = phi i8 [0, %entry], [%chosen, %more]
  %r = trunc nuw i8 %byte to i1
  ret i1 %r
}
