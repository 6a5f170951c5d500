; RUN: hone -passes=simplifycfg -verify-each -S %s | FileCheck %s --check-prefixes=CHECK,EARLY
; RUN: hone -passes='simplifycfg<no-keep-loops>' -verify-each -S %s | FileCheck %s --check-prefixes=CHECK,LATE

declare void @work(i32)
declare i1 @test()

; A constant that arrives by a phi decides the next branch too.
; CHECK-LABEL: @constants_cascade(
; CHECK-NEXT: entry:
; CHECK-NEXT: call void @work(i32 1)
; CHECK-NEXT: ret void
define void @constants_cascade() {
entry:
  br i1 false, label %spin, label %join
spin:
  %n = phi i32 [ 0, %entry ], [ %next, %spin ]
  %next = add i32 %n, 1
  %more = call i1 @test()
  br i1 %more, label %spin, label %join
join:
  %v = phi i32 [ 7, %entry ], [ %next, %spin ]
  %w = mul i32 %v, 2
  switch i32 %w, label %other [ i32 14, label %hit ]
hit:
  call void @work(i32 1)
  ret void
other:
  call void @work(i32 2)
  ret void
}

; CHECK-LABEL: @one_return(
; CHECK: [[R:%.*]] = phi i32
; CHECK-NEXT: ret i32 [[R]]
; CHECK-NOT: ret i32
define i32 @one_return(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @work(i32 1)
  ret i32 3
b:
  call void @work(i32 2)
  ret i32 4
}

; CHECK-LABEL: @preheader(
; EARLY: before:
; LATE-NOT: before:
; CHECK: loop:
define void @preheader(i1 %c) {
entry:
  br i1 %c, label %a, label %before
a:
  call void @work(i32 0)
  br label %before
before:
  br label %loop
loop:
  %more = call i1 @test()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @empty_endless_loop(
; CHECK: [[L:[a-z]+]]: {{.*}}preds
; CHECK-NEXT: br label %[[L]]
define void @empty_endless_loop() {
entry:
  br label %a
a:
  br label %b
b:
  br label %a
}

; CHECK-LABEL: @labels_stay(
; CHECK: store ptr blockaddress(@labels_stay, %marked)
; CHECK: marked:
; CHECK-NEXT: call void @work(i32 5)
define void @labels_stay(ptr %p) {
  store ptr blockaddress(@labels_stay, %marked), ptr %p
  br label %marked
marked:
  call void @work(i32 5)
  ret void
}

; CHECK-LABEL: @branch_on_phi(
; CHECK: br i1 %c, label %ask, label %exit
; CHECK: %answer = call i1 @test()
; CHECK-NEXT: br i1 %answer, label %yes, label %exit
define void @branch_on_phi(i1 %c) {
entry:
  br i1 %c, label %ask, label %join
ask:
  %answer = call i1 @test()
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %answer, %ask ]
  br i1 %both, label %yes, label %exit
yes:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}
