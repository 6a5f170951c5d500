; RUN: hone -S -verify-each -passes=licm %s | FileCheck %s
; RUN: hone -S -passes='licm<no-allowspeculation>' %s | FileCheck %s --check-prefix=CAREFUL
; RUN: hone -disable-output -passes=licm -pass-remarks=licm -pass-remarks-missed=licm %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK
; REMARK-DAG: load hoisted
; REMARK-DAG: load with invariant operands not hoisted: the loop may change what it reads
; REMARK-DAG: load with invariant operands not hoisted: it may not run

declare void @use(...) nounwind willreturn nosync memory(inaccessiblemem: readwrite)
declare void @may_throw() memory(none)
declare i32 @length(ptr) nounwind memory(argmem: read)
declare i32 @vote() convergent nounwind willreturn memory(none)
declare void @llvm.experimental.guard(i1, ...)

; CHECK-LABEL: @certain_load_keeps_its_facts(
; CHECK: load i32, ptr %p, align 4, !noundef
; CHECK: {{^}}loop:
define void @certain_load_keeps_its_facts(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, !noundef !{}
  call void (...) @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @speculated_load_loses_them(
; CHECK: load i32, ptr %p, align 4{{$}}
; CHECK: {{^}}loop:
; CAREFUL-LABEL: @speculated_load_loses_them(
; CAREFUL: then:
; CAREFUL-NEXT: load
define void @speculated_load_loses_them(ptr align 4 dereferenceable(4) %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %v = load i32, ptr %p, !noundef !{}
  call void (...) @use(i32 %v)
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @pointer_may_be_null(
; CHECK: {{^}}loop:
; CHECK: load
define void @pointer_may_be_null(ptr align 4 dereferenceable_or_null(4) %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %v = load i32, ptr %p
  call void (...) @use(i32 %v)
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @pointer_was_tested(
; CHECK: load
; CHECK: {{^}}loop:
define void @pointer_was_tested(ptr align 4 dereferenceable_or_null(4) %p, i64 %n) {
entry:
  %null = icmp eq ptr %p, null
  br i1 %null, label %done, label %start
start:
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %next, %latch ]
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %v = load i32, ptr %p
  call void (...) @use(i32 %v)
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @clobbered(
; CHECK: {{^}}loop:
; CHECK: load
define void @clobbered(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i64, ptr %p
  %at = getelementptr i64, ptr %q, i64 %i
  store i64 %v, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @division_after_a_throw(
; CHECK: {{^}}loop:
; CHECK: @may_throw
; CHECK: udiv
define void @division_after_a_throw(i32 %a, i32 %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void (...) @use(i64 %i)
  call void @may_throw()
  %v = udiv i32 %a, %b
  call void (...) @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @first_iteration_passes_the_test(
; CHECK: load
; CHECK: {{^}}loop:
define void @first_iteration_passes_the_test(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %bad = icmp ugt i64 %i, 99
  br i1 %bad, label %done, label %latch
latch:
  %v = load i32, ptr %p
  call void (...) @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @after_a_loop_that_may_spin(
; CHECK: {{^}}loop:
; CHECK: load
define void @after_a_loop_that_may_spin(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  %j = phi i64 [ %i, %loop ], [ %k, %inner ]
  %k = add i64 %j, 2
  %stop = icmp eq i64 %k, %n
  br i1 %stop, label %latch, label %inner
latch:
  %v = load i32, ptr %p
  call void (...) @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @after_a_loop_that_must_end(
; CHECK: load
; CHECK: {{^}}loop:
define void @after_a_loop_that_must_end(ptr %p, i64 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  %j = phi i64 [ %i, %loop ], [ %k, %inner ]
  %k = add i64 %j, 2
  %stop = icmp eq i64 %k, %n
  br i1 %stop, label %latch, label %inner
latch:
  %v = load i32, ptr %p
  call void (...) @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @reading_call(
; CHECK: @length
; CHECK: {{^}}loop:
define void @reading_call(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @length(ptr %p)
  call void (...) @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @call_that_may_spin_stays_after_output(
; CHECK: {{^}}loop:
; CHECK: @length
define void @call_that_may_spin_stays_after_output(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void (...) @use(i64 %i)
  %v = call i32 @length(ptr %p)
  call void (...) @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @convergent_call(
; CHECK: {{^}}loop:
; CHECK: @vote
define void @convergent_call(i64 %n) convergent {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @vote()
  call void (...) @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @guard(
; CHECK: guard(i1 %ok)
; CHECK: load
; CHECK: {{^}}loop:
define void @guard(i1 %ok, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void (i1, ...) @llvm.experimental.guard(i1 %ok) [ "deopt"() ]
  %v = load i64, ptr %p
  %c = icmp ult i64 %i, %v
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @store(
; CHECK: store
; CHECK: {{^}}loop:
define void @store(ptr %p, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i32 %x, ptr %p
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @store_after_a_read(
; CHECK: {{^}}loop:
; CHECK: load
; CHECK: store
define void @store_after_a_read(ptr %p, ptr %q, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %q
  store i32 %x, ptr %p
  call void (...) @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @fence_between_accesses(
; CHECK: {{^}}loop:
; CHECK: load
; CHECK: fence
define void @fence_between_accesses(ptr noalias %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %q
  fence acquire
  call void (...) @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @disabled(
; CHECK: {{^}}loop:
; CHECK: mul
define void @disabled(i32 %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = mul i32 %a, %a
  call void (...) @use(i32 %v)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; CHECK-LABEL: @sinks_a_load_past_earlier_stores(
; CHECK: {{^}}done:
; CHECK: load
; CHECK: mul
define i64 @sinks_a_load_past_earlier_stores(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr %q, i64 %i
  store i64 0, ptr %at
  %v = load i64, ptr %p
  %w = mul i64 %v, %i
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %w
}

; CHECK-LABEL: @but_not_past_later_ones(
; CHECK: {{^}}loop:
; CHECK: load
; CHECK: store
define i64 @but_not_past_later_ones(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr %q, i64 %i
  %v = load i64, ptr %p
  store i64 0, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %v
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.licm.disable"}
