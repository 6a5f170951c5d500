; RUN: hone -S -verify-each -passes=simple-loop-unswitch %s | FileCheck %s

declare void @work(i64)
declare void @meet() convergent nounwind willreturn memory(none)

; CHECK-LABEL: @branch(
; CHECK: entry:
; CHECK-NEXT: br i1 %quit, label %done
; CHECK-NOT: %quit
; CHECK: {{^}}}
define void @branch(i1 %quit, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %quit, label %done, label %latch
latch:
  call void @work(i64 %i)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @part_of_an_or(
; CHECK: [[QUIT:%.*]] = freeze i1 %quit
; CHECK-NEXT: br i1 [[QUIT]], label %done
; CHECK: br i1 %late
define void @part_of_an_or(i1 %quit, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %late = icmp ugt i64 %i, 9
  %either = select i1 %late, i1 true, i1 %quit
  br i1 %either, label %done, label %latch
latch:
  call void @work(i64 %i)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @part_of_an_and_decides_nothing(
; CHECK: entry:
; CHECK-NEXT: br label %loop
define void @part_of_an_and_decides_nothing(i1 %quit, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %late = icmp ugt i64 %i, 9
  %both = and i1 %late, %quit
  br i1 %both, label %done, label %latch
latch:
  call void @work(i64 %i)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @cases(
; CHECK: switch i32 %mode, label %done
; CHECK: {{^}}loop:
; CHECK-NOT: switch
; CHECK: {{^}}}
define void @cases(i32 %mode, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  switch i32 %mode, label %done [ i32 1, label %latch
                                  i32 2, label %done ]
latch:
  call void @work(i64 %i)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @after_an_effect(
; CHECK: {{^}}loop:
; CHECK: br i1 %quit
define void @after_an_effect(i1 %quit, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  call void @work(i64 %i)
  br i1 %quit, label %done, label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @after_a_convergent_call(
; CHECK: {{^}}loop:
; CHECK: br i1 %quit
define void @after_a_convergent_call(i1 %quit, i64 %n) convergent {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  call void @meet()
  br i1 %quit, label %done, label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @exit_needs_a_loaded_value(
; CHECK: {{^}}loop:
; CHECK: br i1 %quit
define i64 @exit_needs_a_loaded_value(i1 %quit, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %v = load i64, ptr %p
  br i1 %quit, label %done, label %latch
latch:
  call void @work(i64 %i)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %v
}
