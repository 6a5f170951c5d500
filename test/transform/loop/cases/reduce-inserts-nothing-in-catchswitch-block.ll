; Rewriting induction pointers that reach funclet pads puts no instruction in a catchswitch block and splits
; no unwind edge.
; RUN: hone -S -verify-each -passes='loop-reduce' %s -o %t.ll
; RUN: opt -disable-output -passes=verify %t.ll

target datalayout = "e-m:w-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-windows-msvc"

declare i32 @__CxxFrameHandler3(...)
declare void @construct(ptr)
declare void @destroy(ptr) nounwind

define void @build(ptr %base, i64 %n) personality ptr @__CxxFrameHandler3 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %item = getelementptr [24 x i8], ptr %base, i64 %i
  %member = getelementptr i8, ptr %item, i64 8
  invoke void @construct(ptr %item) to label %second unwind label %dispatch
second:
  invoke void @construct(ptr %member) to label %latch unwind label %dispatch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
dispatch:
  %failed = phi ptr [ %item, %loop ], [ %member, %second ]
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch [ptr null, i32 64, ptr null]
  call void @destroy(ptr %failed) [ "funclet"(token %catch) ]
  catchret from %catch to label %exit
cleanup:
  %leftover = phi ptr [ %member, %dispatch ]
  %pad = cleanuppad within none []
  call void @destroy(ptr %leftover) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
exit:
  ret void
}
