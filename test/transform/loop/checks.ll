; RUN: hone -S -verify-each -passes=constraint-elimination %s | FileCheck %s
; RUN: hone -S -verify-each -passes='loop(indvars)' %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

declare void @fail() noreturn
declare void @grow(ptr captures(none))
declare void @use(i64)

; CHECK-LABEL: @up_until_equal(
; CHECK-NOT: call void @fail
define void @up_until_equal(i64 %n, i64 %m) {
entry:
  %enter = icmp ne i64 %n, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %body, label %failure
body:
  call void @use(i64 %i)
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
failure:
  call void @fail()
  unreachable
exit:
  ret void
}

; The length may be 0.
; CHECK-LABEL: @unguarded(
; CHECK: call void @fail
define void @unguarded(i64 %n, i64 %m) {
entry:
  %enter = icmp ne i64 %m, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %body, label %failure
body:
  call void @use(i64 %i)
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
failure:
  call void @fail()
  unreachable
exit:
  ret void
}

; CHECK-LABEL: @steps_over_the_end(
; CHECK: call void @fail
define void @steps_over_the_end(i64 %n, i64 %m) {
entry:
  %enter = icmp ne i64 %n, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %body, label %failure
body:
  call void @use(i64 %i)
  %next = add i64 %i, 2
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
failure:
  call void @fail()
  unreachable
exit:
  ret void
}

; CHECK-LABEL: @one_too_far(
; CHECK: call void @fail
define void @one_too_far(i64 %n, i64 %m) {
entry:
  %enter = icmp ne i64 %n, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %body, label %failure
body:
  call void @use(i64 %i)
  %next = add i64 %i, 1
  %more = icmp ule i64 %next, %n
  br i1 %more, label %loop, label %exit
failure:
  call void @fail()
  unreachable
exit:
  ret void
}

; CHECK-LABEL: @down(
; CHECK-NOT: call void @fail
define void @down(i64 %n, i64 %m) {
entry:
  %enter = icmp ne i64 %n, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ %n, %entry ], [ %next, %body ]
  %next = add i64 %i, -1
  %inside = icmp ult i64 %next, %n
  br i1 %inside, label %body, label %failure
body:
  call void @use(i64 %i)
  %more = icmp ne i64 %next, 0
  br i1 %more, label %loop, label %exit
failure:
  call void @fail()
  unreachable
exit:
  ret void
}

; CHECK-LABEL: @down_past_zero(
; CHECK: call void @fail
define void @down_past_zero(i64 %n, i64 %m) {
entry:
  %enter = icmp ne i64 %n, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ %n, %entry ], [ %next, %body ]
  %next = add i64 %i, -1
  %inside = icmp ult i64 %next, %n
  br i1 %inside, label %body, label %failure
body:
  call void @use(i64 %i)
  %more = icmp ne i64 %i, 0
  br i1 %more, label %loop, label %exit
failure:
  call void @fail()
  unreachable
exit:
  ret void
}

; CHECK-LABEL: @groups_of_four(
; CHECK-NOT: call void @fail
define void @groups_of_four(i64 %n, i64 %m) {
entry:
  %whole = and i64 %n, -4
  %enter = icmp ne i64 %whole, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %last = add i64 %i, 3
  %inside = icmp ult i64 %last, %n
  br i1 %inside, label %body, label %failure
body:
  call void @use(i64 %i)
  %next = add i64 %i, 4
  %more = icmp ult i64 %next, %whole
  br i1 %more, label %loop, label %exit
failure:
  call void @fail()
  unreachable
exit:
  ret void
}

; CHECK-LABEL: @past_the_group(
; CHECK: call void @fail
define void @past_the_group(i64 %n, i64 %m) {
entry:
  %whole = and i64 %n, -4
  %enter = icmp ne i64 %whole, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %last = add i64 %i, 4
  %inside = icmp ult i64 %last, %n
  br i1 %inside, label %body, label %failure
body:
  call void @use(i64 %i)
  %next = add i64 %i, 4
  %more = icmp ult i64 %next, %whole
  br i1 %more, label %loop, label %exit
failure:
  call void @fail()
  unreachable
exit:
  ret void
}

; CHECK-LABEL: @in_step(
; CHECK-NOT: call void @fail
define void @in_step(i64 %n, i64 %m) {
entry:
  %half = lshr i64 %n, 1
  %enter = icmp ne i64 %half, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %j = phi i64 [ 1, %entry ], [ %j.next, %body ]
  %inside = icmp ult i64 %j, %n
  br i1 %inside, label %body, label %failure
body:
  call void @use(i64 %i)
  %j.next = add i64 %j, 2
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %half
  br i1 %more, label %loop, label %exit
failure:
  call void @fail()
  unreachable
exit:
  ret void
}

; CHECK-LABEL: @too_fast(
; CHECK: call void @fail
define void @too_fast(i64 %n, i64 %m) {
entry:
  %half = lshr i64 %n, 1
  %enter = icmp ne i64 %half, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %j = phi i64 [ 1, %entry ], [ %j.next, %body ]
  %inside = icmp ult i64 %j, %n
  br i1 %inside, label %body, label %failure
body:
  call void @use(i64 %i)
  %j.next = add i64 %j, 3
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %half
  br i1 %more, label %loop, label %exit
failure:
  call void @fail()
  unreachable
exit:
  ret void
}

; CHECK-LABEL: @lags_behind(
; CHECK-NOT: call void @fail
define void @lags_behind(i64 %n, i64 %m) {
entry:
  %enter = icmp ne i64 %n, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %j = phi i64 [ 0, %entry ], [ %j.next, %body ]
  %inside = icmp ult i64 %j, %n
  br i1 %inside, label %body, label %failure
body:
  call void @use(i64 %i)
  %keeps = icmp ne i64 %i, %m
  %step = zext i1 %keeps to i64
  %j.next = add i64 %j, %step
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
failure:
  call void @fail()
  unreachable
exit:
  ret void
}

; CHECK-LABEL: @ring(
; CHECK-NOT: call void @fail
define void @ring(i64 %n, i64 %m) {
entry:
  %enter = icmp ne i64 %n, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %body, label %failure
body:
  call void @use(i64 %i)
  %after = add i64 %i, 1
  %wraps = icmp eq i64 %after, %n
  %next = select i1 %wraps, i64 0, i64 %after
  %more = icmp ne i64 %i, %m
  br i1 %more, label %loop, label %exit
failure:
  call void @fail()
  unreachable
exit:
  ret void
}

; CHECK-LABEL: @below_maximum(
; CHECK: call void @fail
define void @below_maximum(i64 %n, i64 %m) {
entry:
  %most = call i64 @llvm.umax.i64(i64 %n, i64 %m)
  %enter = icmp ne i64 %n, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %body, label %failure
body:
  call void @use(i64 %i)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %most
  br i1 %more, label %loop, label %exit
failure:
  call void @fail()
  unreachable
exit:
  ret void
}

; A signed bound says nothing about the unsigned order.
; CHECK-LABEL: @negative_start(
; CHECK: call void @fail
define void @negative_start(i64 %n, i64 %m) {
entry:
  %enter = icmp slt i64 %m, %n
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ %m, %entry ], [ %next, %body ]
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %body, label %failure
body:
  call void @use(i64 %i)
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
failure:
  call void @fail()
  unreachable
exit:
  ret void
}

; CHECK-LABEL: @increment_fits(
; CHECK-NOT: call void @fail
define void @increment_fits(i64 %n, i64 %m) {
entry:
  %enter = icmp ne i64 %n, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %pair = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %i, i64 1)
  %next = extractvalue { i64, i1 } %pair, 0
  %over = extractvalue { i64, i1 } %pair, 1
  %inside = xor i1 %over, true
  br i1 %inside, label %body, label %failure
body:
  call void @use(i64 %i)
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
failure:
  call void @fail()
  unreachable
exit:
  ret void
}

; CHECK-LABEL: @increment_may_overflow(
; CHECK: call void @fail
define void @increment_may_overflow(i64 %n, i64 %m) {
entry:
  %enter = icmp ne i64 %n, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %pair = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %i, i64 2)
  %next = extractvalue { i64, i1 } %pair, 0
  %over = extractvalue { i64, i1 } %pair, 1
  %inside = xor i1 %over, true
  br i1 %inside, label %body, label %failure
body:
  call void @use(i64 %i)
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
failure:
  call void @fail()
  unreachable
exit:
  ret void
}

; The flag of a value that decides nothing proves nothing.
; CHECK-LABEL: @unused_poison(
; CHECK: call void @fail
define void @unused_poison(i64 %n, i64 %m) {
entry:
  %enter = icmp ne i64 %n, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ %m, %entry ], [ %next, %body ]
  %unused = add nuw i64 %i, 1
  %inside = icmp ne i64 %i, -1
  br i1 %inside, label %body, label %failure
body:
  call void @use(i64 %i)
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
failure:
  call void @fail()
  unreachable
exit:
  ret void
}

; CHECK-LABEL: @capacity_in_memory(
; CHECK-NOT: call void @grow
define void @capacity_in_memory(ptr %vector, ptr %other, i64 %n) {
entry:
  store i64 %n, ptr %vector
  %enter = icmp ne i64 %n, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %push ]
  %capacity = load i64, ptr %vector
  %full = icmp eq i64 %i, %capacity
  br i1 %full, label %resize, label %push
resize:
  call void @grow(ptr %vector)
  br label %push
push:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @capacity_is_overwritten(
; CHECK: call void @grow
define void @capacity_is_overwritten(ptr %vector, ptr %other, i64 %n) {
entry:
  store i64 %n, ptr %vector
  %enter = icmp ne i64 %n, 0
  br i1 %enter, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %push ]
  %capacity = load i64, ptr %vector
  %full = icmp eq i64 %i, %capacity
  br i1 %full, label %resize, label %push
resize:
  call void @grow(ptr %vector)
  br label %push
push:
  store i64 %i, ptr %other
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
