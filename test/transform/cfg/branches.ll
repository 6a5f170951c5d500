; RUN: hone -passes=simplifycfg -verify-each -S %s | FileCheck %s

declare void @work()

; CHECK-LABEL: @nested_diamonds(
; CHECK-NOT: br
; CHECK: [[INNER:%.*]] = select i1 %d, i32 %up, i32 0
; CHECK: select i1 %c, i32 [[INNER]], i32 %x
define i32 @nested_diamonds(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %c, label %inner, label %join
inner:
  br i1 %d, label %add, label %innerjoin
add:
  %up = add nsw i32 %x, 1
  br label %innerjoin
innerjoin:
  %v = phi i32 [ %up, %add ], [ 0, %inner ]
  br label %join
join:
  %r = phi i32 [ %v, %innerjoin ], [ %x, %entry ]
  ret i32 %r
}

; CHECK-LABEL: @division_stays_guarded(
; CHECK: br i1 %c
; CHECK: udiv
define i32 @division_stays_guarded(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %divide, label %join
divide:
  %q = udiv i32 %x, %y
  br label %join
join:
  %r = phi i32 [ %q, %divide ], [ 0, %entry ]
  ret i32 %r
}

; CHECK-LABEL: @load_loses_its_promise(
; CHECK: load i32, ptr %p, align 4{{$}}
; CHECK-NEXT: select
define i32 @load_loses_its_promise(i1 %c, ptr align 4 dereferenceable(4) %p) {
entry:
  br i1 %c, label %read, label %join
read:
  %v = load i32, ptr %p, !noundef !{}
  br label %join
join:
  %r = phi i32 [ %v, %read ], [ 0, %entry ]
  ret i32 %r
}

; That %inner can be read is promised only where %c holds.
; CHECK-LABEL: @promise_of_the_arm(
; CHECK: br i1 %c
; CHECK: load i8
define i8 @promise_of_the_arm(i1 %c, ptr align 8 dereferenceable(8) %outer) {
entry:
  br i1 %c, label %read, label %join
read:
  %inner = load ptr, ptr %outer, !dereferenceable !{i64 1}
  %v = load i8, ptr %inner
  br label %join
join:
  %r = phi i8 [ %v, %read ], [ 0, %entry ]
  ret i8 %r
}

; CHECK-LABEL: @rare_arm_stays(
; CHECK: br i1 %c
define i32 @rare_arm_stays(i1 %c, i32 %x) {
entry:
  br i1 %c, label %rare, label %join, !prof !{!"branch_weights", i32 1, i32 2000}
rare:
  %v = mul i32 %x, %x
  br label %join
join:
  %r = phi i32 [ %v, %rare ], [ %x, %entry ]
  ret i32 %r
}

; CHECK-LABEL: @store_overwrites_store(
; CHECK: [[V:%.*]] = select i1 %c, i32 %a, i32 %b
; CHECK-NEXT: store i32 [[V]], ptr %p
define void @store_overwrites_store(i1 %c, ptr %p, i32 %a, i32 %b) {
  store i32 %a, ptr %p
  br i1 %c, label %join, label %again
again:
  store i32 %b, ptr %p
  br label %join
join:
  ret void
}

; CHECK-LABEL: @store_after_possible_overwrite(
; CHECK: br i1 %c
define void @store_after_possible_overwrite(i1 %c, ptr %p, ptr %q, i32 %b) {
  store i32 0, ptr %p
  store i32 1, ptr %q
  br i1 %c, label %join, label %again
again:
  store i32 %b, ptr %p
  br label %join
join:
  ret void
}

; The second condition may be poison when the first is false. 1/2 * 1/4 of the runs get through.
; CHECK-LABEL: @common_destination(
; CHECK: %big = icmp sle i32 %sum, 9
; CHECK-NEXT: [[BOTH:%.*]] = select i1 %c, i1 %big, i1 false
; CHECK-NEXT: br i1 [[BOTH]], label %yes, label %exit, !prof [[W:![0-9]+]]
; CHECK: [[W]] = !{!"branch_weights", i32 268435456, i32 1879048192}
define void @common_destination(i1 %c, i32 %x) {
  br i1 %c, label %second, label %exit
second:
  %sum = add nsw i32 %x, %x
  %big = icmp sgt i32 %sum, 9
  br i1 %big, label %exit, label %yes, !prof !{!"branch_weights", i32 3, i32 1}
yes:
  call void @work()
  br label %exit
exit:
  ret void
}
