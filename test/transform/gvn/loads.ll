; RUN: hone -S -passes='gvn<memoryssa>' %s -o %t.ll -pass-remarks=gvn -pass-remarks-missed=gvn 2> %t.remarks
; RUN: FileCheck %s < %t.ll
; RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
; RUN: hone -S -passes='gvn<memdep>' %s | FileCheck %s
; RUN: hone -S -passes='gvn<no-load-pre>' %s | FileCheck %s --check-prefixes=NO-PRE,NO-LOOP
; RUN: hone -S -passes=gvn -enable-load-in-loop-pre=false %s | FileCheck %s --check-prefix=NO-LOOP
; RUN: hone -S -passes='gvn<split-backedge-load-pre>' %s | FileCheck %s --check-prefix=SPLIT

declare void @unknown()
declare void @may_exit() memory(none)
declare void @use(i32) memory(inaccessiblemem: write) nounwind willreturn

; REMARK: load of type i32 eliminated
; CHECK-LABEL: @address_from_phi(
; CHECK: %v = phi i32 [ 1, %left ], [ 2, %right ]
define i32 @address_from_phi(i1 %c, ptr %a, ptr %b) {
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %a
  br label %join
right:
  store i32 2, ptr %b
  br label %join
join:
  %p = phi ptr [ %a, %left ], [ %b, %right ]
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @address_from_select(
; CHECK: select i1 %c, i32 1, i32 2
define i32 @address_from_select(i1 %c, ptr noalias %a, ptr %b) {
  store i32 1, ptr %a
  store i32 2, ptr %b
  %p = select i1 %c, ptr %a, ptr %b
  %v = load i32, ptr %p
  ret i32 %v
}

; REMARK: load eliminated by PRE
; CHECK-LABEL: @moves_to_critical_edge(
; CHECK: br i1
; CHECK: load i32, ptr %p
; CHECK: phi i32
; CHECK-NEXT: ret
; NO-PRE-LABEL: @moves_to_critical_edge(
; NO-PRE: join:
; NO-PRE-NEXT: load
define i32 @moves_to_critical_edge(i1 %c, ptr %p) {
  br i1 %c, label %write, label %join
write:
  store i32 1, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @serves_both_sides(
; CHECK-NEXT: load i32, ptr %p, align 4{{$}}
; CHECK-NOT: load
define i32 @serves_both_sides(i1 %c, ptr %p) {
  br i1 %c, label %early, label %join
early:
  %first = load i32, ptr %p
  call void @use(i32 %first)
  br label %join
join:
  %v = load i32, ptr %p, !range !{i32 0, i32 2}, !noundef !{}
  ret i32 %v
}

; CHECK-LABEL: @not_onto_a_path_without_it(
; CHECK: read:
; CHECK-NEXT: load
define i32 @not_onto_a_path_without_it(i1 %c, i1 %d, ptr dereferenceable(4) align 4 %p) {
  br i1 %c, label %write, label %join
write:
  store i32 1, ptr %p
  br label %join
join:
  br i1 %d, label %read, label %skip
read:
  %v = load i32, ptr %p
  ret i32 %v
skip:
  ret i32 0
}

; CHECK-LABEL: @not_above_a_call_that_may_exit(
; CHECK: call void @may_exit()
; CHECK-NEXT: load
define i32 @not_above_a_call_that_may_exit(i1 %c, ptr %p) {
  br i1 %c, label %write, label %join
write:
  store i32 1, ptr %p
  br label %join
join:
  call void @may_exit()
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @unless_it_is_harmless(
; CHECK: load i32, ptr %p, align 4{{$}}
; CHECK: call void @may_exit()
define i32 @unless_it_is_harmless(i1 %c, ptr dereferenceable(4) align 4 %p) {
  br i1 %c, label %write, label %join
write:
  store i32 1, ptr %p
  br label %join
join:
  call void @may_exit()
  %v = load i32, ptr %p, !noundef !{}
  ret i32 %v
}

; CHECK-LABEL: @not_under_a_sanitizer(
; CHECK: join:
; CHECK-NEXT: load
define i32 @not_under_a_sanitizer(i1 %c, ptr %p) sanitize_address {
  br i1 %c, label %write, label %join
write:
  store i32 1, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @reused_load_loses_range(
; CHECK: %small = load i32, ptr %p, align 4{{$}}
; CHECK: phi i32
define i32 @reused_load_loses_range(i1 %c, ptr %p) {
  br i1 %c, label %left, label %right
left:
  %small = load i32, ptr %p, !range !{i32 0, i32 2}
  call void @use(i32 %small)
  br label %join
right:
  store i32 9, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @carries_to_next_round(
; CHECK: loop:
; CHECK-NOT: load
; NO-LOOP-LABEL: @carries_to_next_round(
; NO-LOOP: loop:
; NO-LOOP: load
define void @carries_to_next_round(ptr %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %from = getelementptr i32, ptr %a, i32 %i
  %to = getelementptr i32, ptr %a, i32 %next
  %v = load i32, ptr %from
  %w = mul i32 %v, 3
  store i32 %w, ptr %to
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; REMARK: load of type i32 not eliminated because it is clobbered by call to unknown
; CHECK-LABEL: @back_edge_is_split_on_request(
; CHECK: loop:
; CHECK-NEXT: load
; SPLIT-LABEL: @back_edge_is_split_on_request(
; SPLIT: loop:
; SPLIT-NEXT: phi i32
define i32 @back_edge_is_split_on_request(ptr %p) {
  store i32 1, ptr %p
  br label %loop
loop:
  %v = load i32, ptr %p
  call void @unknown()
  %more = icmp ne i32 %v, 0
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}
