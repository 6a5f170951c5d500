; Memory is an operand of what reads it.
; RUN: hone -S -passes=gvn %s | FileCheck %s
; RUN: hone -S -passes='gvn<memdep>' %s | FileCheck %s

declare i32 @pure(i32) memory(none)
declare i32 @reads(ptr) memory(argmem: read)
declare void @unknown()

; CHECK-LABEL: @reads_nothing(
; CHECK: ret i32 0
define i32 @reads_nothing(i32 %x) {
  %a = call i32 @pure(i32 %x)
  call void @unknown()
  %b = tail call i32 @pure(i32 %x)
  %gap = sub i32 %a, %b
  ret i32 %gap
}

; CHECK-LABEL: @only_reads(
; CHECK-NOT: %b =
; CHECK: %c = call
; CHECK: sub i32 %a, %c
define i32 @only_reads(ptr noalias %p, ptr %q) {
  %a = call i32 @reads(ptr %p)
  store i32 1, ptr %q
  %b = call i32 @reads(ptr %p)
  store i32 1, ptr %p
  %c = call i32 @reads(ptr %p)
  %gap = sub i32 %b, %c
  ret i32 %gap
}

; CHECK-LABEL: @stores_back(
; CHECK-NEXT: store i32 1, ptr %q
; CHECK-NEXT: ret void
define void @stores_back(ptr noalias %p, ptr %q) {
  %v = load i32, ptr %p
  store i32 1, ptr %q
  store i32 %v, ptr %p
  store i32 1, ptr %q
  ret void
}

; CHECK-LABEL: @restores(
; CHECK-COUNT-4: store
define void @restores(ptr %p, ptr %q) {
  %v = load i32, ptr %p
  store i32 1, ptr %q
  store i32 %v, ptr %p
  store i32 1, ptr %q
  store volatile i32 1, ptr %q
  ret void
}

; The two addresses are equal only because the two counters are.
; CHECK-LABEL: @congruent_addresses(
; CHECK-NOT: load
; CHECK: ret i32 %x
define i32 @congruent_addresses(ptr %p, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %j = phi i64 [ 0, %entry ], [ %j1, %loop ]
  %to = getelementptr i32, ptr %p, i64 %i
  %from = getelementptr i32, ptr %p, i64 %j
  store i32 %x, ptr %to
  %v = load i32, ptr %from
  %i1 = add i64 %i, 1
  %j1 = add i64 %j, 1
  %go = icmp ult i64 %i1, %n
  br i1 %go, label %loop, label %exit
exit:
  ret i32 %v
}

; CHECK-LABEL: @checked_product(
; CHECK-NEXT: %plain = mul i32 %x, %y
; CHECK: ret i32 %plain
define i32 @checked_product(i32 %x, i32 %y, ptr %p) {
  %plain = mul nsw i32 %x, %y
  store i32 %plain, ptr %p
  %pair = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %y, i32 %x)
  %product = extractvalue { i32, i1 } %pair, 0
  ret i32 %product
}

@table = constant [2 x i32] [i32 10, i32 20]

; The second load may read an object that ends where the table starts.
; CHECK-LABEL: @equal_to_a_table(
; CHECK: getelementptr i8, ptr %p, i64 -4
; CHECK: add i32 20, %b
define i32 @equal_to_a_table(ptr %p) {
  %same = icmp eq ptr %p, @table
  call void @llvm.assume(i1 %same)
  %after = getelementptr i32, ptr %p, i64 1
  %before = getelementptr i32, ptr %p, i64 -1
  %a = load i32, ptr %after
  %b = load i32, ptr %before
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: @changes_the_type(
; CHECK-COUNT-2: store
define void @changes_the_type(ptr %p) {
  store i64 0, ptr %p, !tbaa !3
  store i64 0, ptr %p, !tbaa !4
  ret void
}

!0 = !{!"root"}
!1 = !{!"long", !0}
!2 = !{!"long long", !0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
