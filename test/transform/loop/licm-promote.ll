; RUN: hone -S -verify-each -passes=licm %s | FileCheck %s

@total = global i64 0
declare void @use(...) nounwind willreturn nosync memory(inaccessiblemem: readwrite)
declare void @may_throw() memory(none)

; CHECK-LABEL: @every_iteration(
; CHECK: load
; CHECK: {{^}}loop:
; CHECK-NOT: {{load|store}}
; CHECK: {{^}}done:
; CHECK-NEXT: store i64 %w, ptr %p
define void @every_iteration(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i64, ptr %p
  %w = add i64 %v, %i
  store i64 %w, ptr %p
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @under_a_flag(
; CHECK: load
; CHECK: {{^}}loop:
; CHECK-NOT: {{load|store}}
; CHECK: {{^}}done:
; CHECK-NEXT: br i1
; CHECK: store
define void @under_a_flag(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %v = load i64, ptr @total
  %w = add i64 %v, %i
  store i64 %w, ptr @total
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @own_memory_needs_no_flag(
; CHECK: load
; CHECK: {{^}}loop:
; CHECK-NOT: {{load|store}}
; CHECK: {{^}}done:
; CHECK-NEXT: store
define void @own_memory_needs_no_flag(ptr noalias writable align 8 dereferenceable(8) %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %v = load i64, ptr %p
  %w = add i64 %v, %i
  store i64 %w, ptr %p
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare noalias align 8 dereferenceable(8) ptr @allocate() allockind("alloc")
declare void @release(ptr captures(none))

; CHECK-LABEL: @may_have_been_freed(
; CHECK: {{^}}done:
; CHECK-NEXT: br i1
define void @may_have_been_freed(i1 %keep, i64 %n) {
entry:
  %p = call ptr @allocate()
  br i1 %keep, label %loop, label %early
early:
  call void @release(ptr %p)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ 0, %early ], [ %next, %latch ]
  br i1 %keep, label %then, label %latch
then:
  %v = load i64, ptr %p, align 8
  %w = add i64 %v, %i
  store i64 %w, ptr %p, align 8
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @may_not_be_readable(
; CHECK: {{^}}loop:
; CHECK: then:
; CHECK: load
; CHECK: store
define void @may_not_be_readable(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %v = load i64, ptr %p
  %w = add i64 %v, %i
  store i64 %w, ptr %p
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @seen_after_unwinding(
; CHECK: load
; CHECK: {{^}}loop:
; CHECK-NOT: load
; CHECK: store
; CHECK: @may_throw
define void @seen_after_unwinding(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i64, ptr @total
  %w = add i64 %v, %i
  store i64 %w, ptr @total
  call void @may_throw()
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @seen_by_another_load(
; CHECK: {{^}}loop:
; CHECK: store
; CHECK: load
define void @seen_by_another_load(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i64, ptr %p
  %w = add i64 %v, %i
  store i64 %w, ptr %p
  %at = getelementptr i64, ptr %q, i64 %i
  %u = load i64, ptr %at
  call void (...) @use(i64 %u)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @fence(
; CHECK: {{^}}loop:
; CHECK: load
; CHECK: store
; CHECK: fence
define void @fence(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i64, ptr @total
  %w = add i64 %v, %i
  store i64 %w, ptr @total
  fence release
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @volatile(
; CHECK: {{^}}loop:
; CHECK: load
; CHECK: store volatile
define void @volatile(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i64, ptr @total
  store volatile i64 %v, ptr @total
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @tags_of_accesses_that_run(
; CHECK: {{^}}done:
; CHECK-NEXT: store i64
define void @tags_of_accesses_that_run(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr float, ptr %q, i64 %i
  store float 0.0, ptr %at, !tbaa !4
  %v = load i64, ptr %p, !tbaa !3
  %w = add i64 %v, %i
  store i64 %w, ptr %p, !tbaa !3
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @tags_of_accesses_that_may_not(
; CHECK: {{^}}loop:
; CHECK: then:
; CHECK: load
; CHECK: store i64
define void @tags_of_accesses_that_may_not(i1 %which, i64 %n) {
entry:
  %p = alloca [64 x i64]
  %other = alloca [64 x i64]
  %q = select i1 %which, ptr %p, ptr %other
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr float, ptr %q, i64 %i
  store float 0.0, ptr %at, !tbaa !4
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %v = load i64, ptr %p, !tbaa !3
  %w = add i64 %v, %i
  store i64 %w, ptr %p, !tbaa !3
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = !{!"root"}
!1 = !{!"long", !0}
!2 = !{!"float", !0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
