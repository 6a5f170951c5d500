; RUN: hone '-passes=print<scalar-evolution>' -disable-output %s 2>&1 | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

; The guard takes the maximum out of the count, and nsw takes the extension out of the address.
; CHECK-LABEL: @guarded:
; CHECK: %i.{{[0-9]+}} = {0,+,1}<loop.
; CHECK: %sum.{{[0-9]+}} = {0,+,0,+,1}<loop.
; CHECK: %at.{{[0-9]+}} = {%p.1,+,4}<loop.
; CHECK: back edges taken (%n.2 + -1), at most 2147483646
define void @guarded(ptr %p, i32 %n) {
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  %sum = phi i32 [ 0, %0 ], [ %total, %loop ]
  %wide = sext i32 %i to i64
  %at = getelementptr inbounds i32, ptr %p, i64 %wide
  %total = add i32 %sum, %i
  store i32 %total, ptr %at
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Stepping by 2 may jump over the limit and wrap.
; CHECK-LABEL: @may_wrap:
; CHECK: %wide.{{[0-9]+}} = zext({0,+,2}<loop.
; CHECK: back edges taken unknown{{$}}
define void @may_wrap(ptr %p, i8 %n) {
  br label %loop
loop:
  %i = phi i8 [ 0, %0 ], [ %next, %loop ]
  %wide = zext i8 %i to i64
  store volatile i64 %wide, ptr %p
  %next = add i8 %i, 2
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @nest:
; CHECK: %cell.{{[0-9]+}} = {{[{][{]}}0,+,%n.1}<outer.{{[0-9]+}}>,+,1}<inner.
; CHECK: loop outer.{{[0-9]+}}: back edges taken 9, at most 9
; CHECK: loop inner.{{[0-9]+}}: back edges taken unknown, at most 9
; CHECK-NEXT: exit from inner.{{[0-9]+}}: unknown
; CHECK-NEXT: exit from body.{{[0-9]+}}: {0,+,1}<outer.
define void @nest(i64 %n, ptr %p) {
  br label %outer
outer:
  %row = phi i64 [ 0, %0 ], [ %below, %latch ]
  %first = mul i64 %row, %n
  br label %inner
inner:
  %column = phi i64 [ 0, %outer ], [ %right, %body ]
  %cell = add i64 %first, %column
  %stop = load volatile i1, ptr %p
  br i1 %stop, label %latch, label %body
body:
  %right = add i64 %column, 1
  %diagonal = icmp eq i64 %column, %row
  br i1 %diagonal, label %latch, label %inner
latch:
  %below = add i64 %row, 1
  %more = icmp ult i64 %below, 10
  br i1 %more, label %outer, label %exit
exit:
  ret void
}
