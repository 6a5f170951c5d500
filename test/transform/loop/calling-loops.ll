; The parameters by which the -O levels spend less on loops that gain little.
; RUN: hone -S -passes=indvars %s | FileCheck %s --check-prefix=ALL
; RUN: hone -S -passes='indvars<no-calling-loops>' %s | FileCheck %s --check-prefix=SOME
; RUN: hone -S -passes=loop-unroll %s | FileCheck %s --check-prefix=UNROLLED
; RUN: hone -S -passes='loop-unroll<no-calling-loops>' %s | FileCheck %s --check-prefix=ROLLED
; RUN: hone -S -passes=loop-deletion %s | FileCheck %s --check-prefix=STRAIGHT
; RUN: hone -S -passes=gvn %s | FileCheck %s --check-prefix=STRAIGHT
; RUN: hone -S -passes='loop-deletion<no-back-edges>,gvn<no-single-trips>' %s | FileCheck %s --check-prefix=CYCLE

declare void @use(i32)

; ALL-LABEL: @always_calls
; ALL: ret i32 3
; SOME-LABEL: @always_calls
; SOME: ret i32 %
; UNROLLED-LABEL: @always_calls
; UNROLLED: call void @use(i32 2)
; ROLLED-LABEL: @always_calls
; ROLLED: call void @use(i32 %i)
define i32 @always_calls() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; SOME-LABEL: @sometimes_calls
; SOME: ret i32 3
define i32 @sometimes_calls(i32 %special) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %rare = icmp eq i32 %i, %special
  br i1 %rare, label %call, label %latch
call:
  call void @use(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; STRAIGHT-LABEL: @runs_once
; STRAIGHT-NOT: br i1
; CYCLE-LABEL: @runs_once
; CYCLE: br i1 %more, label %loop
define void @runs_once() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 1
  br i1 %more, label %loop, label %done
done:
  ret void
}
