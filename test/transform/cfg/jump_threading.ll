; RUN: hone -passes=jump-threading,simplifycfg -verify-each -S %s | FileCheck %s
; RUN: hone -passes=jump-threading -mtriple=nvptx64 -S %s | FileCheck %s --check-prefix=GPU

declare void @work(i32)
declare void @note(i1)
declare i32 @get()
declare void @barrier() convergent

; An `Option` that is made and at once taken apart.
; CHECK-LABEL: @option(
; CHECK: br i1 %c, label %some, label %exit
; CHECK: %v = call i32 @get()
; CHECK-NOT: br i1
; CHECK: call void @work(
; GPU-LABEL: @option(
; GPU: br i1 %isSome
define void @option(i1 %c) {
entry:
  br i1 %c, label %some, label %join
some:
  %v = call i32 @get()
  %made = insertvalue { i32, i32 } { i32 1, i32 poison }, i32 %v, 1
  br label %join
join:
  %o = phi { i32, i32 } [ zeroinitializer, %entry ], [ %made, %some ]
  %tag = extractvalue { i32, i32 } %o, 0
  %payload = extractvalue { i32, i32 } %o, 1
  %isSome = trunc i32 %tag to i1
  br i1 %isSome, label %use, label %exit
use:
  call void @work(i32 %payload)
  br label %exit
exit:
  ret void
}

; Only the way through %a decides the second test, and %y then has two definitions.
; CHECK-LABEL: @implied_by_earlier_branch(
; CHECK: call void @work(i32 1)
; CHECK-NEXT: [[Y:%.*]] = mul i32 %x, %x
; CHECK-NEXT: br label %b
; CHECK: b:
; CHECK-NEXT: phi i32 {{.*}}[[Y]]
define void @implied_by_earlier_branch(i32 %x) {
entry:
  %tiny = icmp ult i32 %x, 4
  br i1 %tiny, label %a, label %join
a:
  call void @work(i32 1)
  br label %join
join:
  %y = mul i32 %x, %x
  %small = icmp ult i32 %x, 10
  br i1 %small, label %b, label %exit
b:
  call void @work(i32 %y)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @through_two_blocks(
; CHECK-NOT: br i1 %flag
; CHECK: ret void
define void @through_two_blocks(i1 %c, i1 %d, ptr %p) {
entry:
  br i1 %c, label %a, label %first
a:
  call void @work(i32 1)
  br label %first
first:
  %flag = phi i1 [ true, %a ], [ false, %entry ]
  store i32 0, ptr %p
  br i1 %d, label %second, label %exit
second:
  store i32 1, ptr %p
  br i1 %flag, label %b, label %exit
b:
  call void @work(i32 2)
  br label %exit
exit:
  ret void
}

; If %d is undef and %v is 0, the switch is defined, but a branch on %d would not be.
; CHECK-LABEL: @select_unfolds(
; CHECK-NOT: select
; CHECK: [[FROZEN:%.+]] = freeze i1 %d
; CHECK-NEXT: br i1 [[FROZEN]], label %exit
define void @select_unfolds(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %c, label %a, label %join
a:
  %v = call i32 @get()
  %s = select i1 %d, i32 0, i32 %v
  br label %join
join:
  %k = phi i32 [ %s, %a ], [ %x, %entry ]
  switch i32 %k, label %exit [ i32 1, label %one
                               i32 7, label %seven ]
one:
  call void @work(i32 1)
  br label %exit
seven:
  call void @work(i32 7)
  br label %exit
exit:
  ret void
}

; %f is any value where %c is poison, and the call must see the same one as the branch.
; CHECK-LABEL: @freeze_behind_a_phi(
; CHECK: %f = freeze i1 %c
; CHECK: [[P:%.+]] = phi i1 {{.*}}%f
; CHECK-NEXT: br i1 [[P]]
; CHECK: call void @note(i1 [[P]])
define void @freeze_behind_a_phi(i8 %x, i1 %d, i1 %g, i1 %other) {
entry:
  br i1 %g, label %guard, label %side
guard:
  %small = icmp ult i8 %x, 200
  br i1 %small, label %test, label %exit
side:
  call void @work(i32 0)
  br i1 %d, label %test, label %around
around:
  call void @work(i32 1)
  br label %join
test:
  %c = icmp samesign ult i8 %x, 250
  %f = freeze i1 %c
  br label %join
join:
  %p = phi i1 [ %f, %test ], [ %other, %around ]
  br i1 %p, label %yes, label %exit
yes:
  call void @note(i1 %p)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @header_is_not_peeled(
; CHECK: call i32 @get()
; CHECK-NOT: call i32 @get()
; CHECK: br i1 %first
define void @header_is_not_peeled() {
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %body ]
  %v = call i32 @get()
  br i1 %first, label %body, label %exit
body:
  call void @work(i32 %v)
  br label %loop
exit:
  ret void
}

; CHECK-LABEL: @convergent_is_not_copied(
; CHECK: call void @barrier()
; CHECK-NEXT: br i1 %c
define void @convergent_is_not_copied(i1 %c) {
entry:
  br i1 %c, label %a, label %join
a:
  call void @work(i32 1)
  br label %join
join:
  call void @barrier()
  br i1 %c, label %b, label %exit
b:
  call void @work(i32 2)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @dereferenced_is_not_null(
; CHECK: store i8 0, ptr %p
; CHECK-NEXT: br label %some
define void @dereferenced_is_not_null(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %a, label %join
a:
  store i8 0, ptr %p
  br label %join
join:
  %r = phi ptr [ %p, %a ], [ %q, %entry ]
  %none = icmp eq ptr %r, null
  br i1 %none, label %exit, label %some
some:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

; A flag that says whether there is anything to drop.
; CHECK-LABEL: @drop_flag(
; CHECK-NOT: br i1
; CHECK: resume
define void @drop_flag() personality ptr @get {
entry:
  invoke void @work(i32 1) to label %second unwind label %pad
second:
  invoke void @work(i32 2) to label %third unwind label %pad
third:
  invoke void @work(i32 3) to label %fourth unwind label %pad
fourth:
  invoke void @work(i32 4) to label %exit unwind label %pad
pad:
  %owned = phi i1 [ true, %entry ], [ true, %second ], [ false, %third ], [ false, %fourth ]
  %e = landingpad { ptr, i32 } cleanup
  br i1 %owned, label %drop, label %leave
drop:
  call void @work(i32 0)
  br label %leave
leave:
  resume { ptr, i32 } %e
exit:
  ret void
}
