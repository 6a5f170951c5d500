; RUN: hone -S -verify-each -passes=lcssa %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; LLVM finds nothing left to do.
; RUN: opt -S %t.ll -o %t.before
; RUN: opt -S -passes=loop-simplify,lcssa %t.ll | diff - %t.before
; The adaptor takes its phis away again.
; RUN: hone -S -passes='loop(no-op-loop)' %s | FileCheck %s --check-prefix=ADAPTOR

declare i1 @choose()
declare i32 @next()
declare i32 @personality(...)

; CHECK-LABEL: @two_entries_and_latches(
; CHECK: head:
; CHECK-NEXT: %x = phi i32 {{\[[^[]*\], \[[^[]*\]$}}
define i32 @two_entries_and_latches(i1 %a, i1 %b) {
entry:
  br i1 %a, label %head, label %side
side:
  br i1 %b, label %head, label %done
head:
  %x = phi i32 [ 0, %entry ], [ 1, %side ], [ %y, %head ], [ 7, %tail ]
  %y = add i32 %x, 1
  %c = call i1 @choose()
  br i1 %c, label %head, label %tail
tail:
  %d = call i1 @choose()
  br i1 %d, label %head, label %done
done:
  %r = phi i32 [ 0, %side ], [ %y, %tail ]
  ret i32 %r
}

; ADAPTOR-LABEL: @leaves_two_levels_by_two_exits(
; ADAPTOR-NOT: phi
; ADAPTOR: ret i32 %v
define i32 @leaves_two_levels_by_two_exits() {
  br label %outer
outer:
  br label %inner
inner:
  %v = call i32 @next()
  switch i32 %v, label %inner [ i32 0, label %outer
                                i32 1, label %first
                                i32 2, label %second ]
first:
  br label %join
second:
  br label %join
join:
  ret i32 %v
}

; CHECK-LABEL: @loops_share_a_pad(
; CHECK-COUNT-3: landingpad
define void @loops_share_a_pad() personality ptr @personality {
  %a = invoke i1 @choose() to label %first unwind label %pad
first:
  %b = invoke i1 @choose() to label %test unwind label %pad
test:
  br i1 %b, label %first, label %second
second:
  %c = invoke i1 @choose() to label %second unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; CHECK-LABEL: @entered_by_indirectbr(
; CHECK: indirectbr ptr %to, [label %head, label %done]
define void @entered_by_indirectbr(ptr %to) {
  indirectbr ptr %to, [label %head, label %done]
head:
  br label %head
done:
  ret void
}
