; A store may give memory another type. So type tags let a load move up past a store, but do not let a store
; overtake an earlier access. In each function the int and the float may be the same bytes.
; RUN: hone -S -verify-each -passes=licm %s | FileCheck %s --check-prefix=LICM
; RUN: hone -S -verify-each -passes=loop-idiom %s | FileCheck %s --check-prefix=IDIOM
; RUN: hone -S -verify-each -passes=loop-vectorize %s | FileCheck %s --check-prefix=LOOP
; RUN: hone -S -verify-each -passes=slp-vectorizer %s | FileCheck %s --check-prefix=SLP
target triple = "x86_64-unknown-linux-gnu"

; LICM-LABEL: @float_is_last(
; LICM: load i32
; LICM: {{^}}loop:
; LICM-NOT: load
; LICM: store i32
; LICM: store float
; LICM: {{^}}done:
; LICM-NEXT: ret
define void @float_is_last(ptr %int, ptr %floats, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %int, !tbaa !0
  %new = add i32 %old, 1
  store i32 %new, ptr %int, !tbaa !0
  %at = getelementptr float, ptr %floats, i64 %i
  store float 1.0, ptr %at, !tbaa !1
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The store may leave the loop, but only by its end.
; LICM-LABEL: @int_is_last(
; LICM-NOT: store i32
; LICM: {{^}}done:
; LICM-NEXT: store i32 7
define void @int_is_last(ptr %int, ptr %floats, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr float, ptr %floats, i64 %i
  store float 1.0, ptr %at, !tbaa !1
  store i32 7, ptr %int, !tbaa !0
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; LICM-LABEL: @load_is_not_sunk(
; LICM: load i32
; LICM-NEXT: store float
define i32 @load_is_not_sunk(ptr %ints, ptr %floats, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr %ints, i64 %i
  %to = getelementptr float, ptr %floats, i64 %i
  %last = load i32, ptr %from, !tbaa !0
  store float 1.0, ptr %to, !tbaa !1
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %last
}

; What never changes may still be freed.
; LICM-LABEL: @invariant_is_not_sunk(
; LICM: load i32
; LICM-NEXT: call void @release
define i32 @invariant_is_not_sunk() {
entry:
  br label %loop
loop:
  %block = call ptr @acquire()
  %last = load i32, ptr %block, !invariant.load !{}
  call void @release(ptr %block)
  %more = call i1 @has_more()
  br i1 %more, label %loop, label %done
done:
  ret i32 %last
}
declare ptr @acquire()
declare void @release(ptr)
declare i1 @has_more()

; IDIOM-LABEL: @cleared_after_reading(
; IDIOM-NOT: memset
; IDIOM: ret
; Each load comes before the stores of its own and of later iterations in the vector loop too.
; LOOP-LABEL: @cleared_after_reading(
; LOOP-NOT: ptrtoint
; LOOP: store <4 x float>
define i32 @cleared_after_reading(ptr %ints, ptr %floats) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %from = getelementptr inbounds i32, ptr %ints, i64 %i
  %int = load i32, ptr %from, !tbaa !0
  %total = add i32 %sum, %int
  %to = getelementptr inbounds float, ptr %floats, i64 %i
  store float 0.0, ptr %to, !tbaa !1
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 1024
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}

; The floats may trail the ints by one element, which takes a check.
; LOOP-LABEL: @cleared_before_reading(
; LOOP: ptrto{{int|addr}}
; LOOP: store <4 x float>
define i32 @cleared_before_reading(ptr %ints, ptr %floats) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %to = getelementptr inbounds float, ptr %floats, i64 %i
  store float 0.0, ptr %to, !tbaa !1
  %from = getelementptr inbounds i32, ptr %ints, i64 %i
  %int = load i32, ptr %from, !tbaa !0
  %total = add i32 %sum, %int
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 1024
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}

; SLP-LABEL: @store_is_not_delayed(
; SLP: store double
; SLP-NEXT: store i32
define void @store_is_not_delayed(ptr noalias %from, ptr %to, ptr %int) {
  %from1 = getelementptr double, ptr %from, i64 1
  %to1 = getelementptr double, ptr %to, i64 1
  %a = load double, ptr %from
  %b = load double, ptr %from1
  %a2 = fmul double %a, %a
  %b2 = fmul double %b, %b
  store double %a2, ptr %to, !tbaa !2
  store i32 7, ptr %int, !tbaa !0
  store double %b2, ptr %to1, !tbaa !2
  ret void
}

; SLP-LABEL: @load_is_not_delayed(
; SLP: load double
; SLP: store i32
define void @load_is_not_delayed(ptr %from, ptr noalias %to, ptr %int) {
  %from1 = getelementptr double, ptr %from, i64 1
  %to1 = getelementptr double, ptr %to, i64 1
  %a = load double, ptr %from, !tbaa !2
  store i32 7, ptr %int, !tbaa !0
  %b = load double, ptr %from1, !tbaa !2
  %a2 = fmul double %a, %a
  %b2 = fmul double %b, %b
  store double %a2, ptr %to
  store double %b2, ptr %to1
  ret void
}

!0 = !{!3, !3, i64 0}
!1 = !{!4, !4, i64 0}
!2 = !{!5, !5, i64 0}
!3 = !{!"int", !6, i64 0}
!4 = !{!"float", !6, i64 0}
!5 = !{!"double", !6, i64 0}
!6 = !{!"types"}
