; RUN: hone -passes=lower-constant-intrinsics -verify-each -S %s | FileCheck %s
; RUN: hone -passes=lower-constant-intrinsics -S %s | lli

@table = global [40 x i8] zeroinitializer
@replaceable = weak global [40 x i8] zeroinitializer

declare ptr @calloc(i64, i64) allocsize(0, 1)
declare void @abort()

; CHECK-LABEL: @guarded(
; CHECK-NOT: @abort
; CHECK: ret void
define void @guarded(i32 %x) {
  %known = call i1 @llvm.is.constant.i32(i32 %x)
  %wide = zext i1 %known to i32
  %test = icmp ne i32 %wide, 0
  br i1 %test, label %only_for_constants, label %exit
only_for_constants:
  call void @abort()
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @bounds(
; CHECK: store i64 30, ptr %out
; CHECK-NEXT: store i64 6, ptr %out
; CHECK-NEXT: store i64 0, ptr %out
; CHECK-NEXT: store i64 -1, ptr %out
; CHECK-NEXT: store i64 0, ptr %out
; CHECK-NEXT: store i64 -1, ptr %out
define void @bounds(i1 %c, ptr byval([16 x i8]) %copy, ptr %out) {
  %either = select i1 %c, ptr @table, ptr %copy
  %inside = getelementptr i8, ptr %either, i64 10
  %before = getelementptr i8, ptr @table, i64 -1
  %max = call i64 @llvm.objectsize.i64.p0(ptr %inside, i1 false, i1 true, i1 false)
  store i64 %max, ptr %out
  %min = call i64 @llvm.objectsize.i64.p0(ptr %inside, i1 true, i1 true, i1 false)
  store i64 %min, ptr %out
  %outside = call i64 @llvm.objectsize.i64.p0(ptr %before, i1 false, i1 true, i1 false)
  store i64 %outside, ptr %out
  %weak = call i64 @llvm.objectsize.i64.p0(ptr @replaceable, i1 false, i1 true, i1 false)
  store i64 %weak, ptr %out
  %unknown = call i64 @llvm.objectsize.i64.p0(ptr %out, i1 true, i1 true, i1 false)
  store i64 %unknown, ptr %out
  %null = call i64 @llvm.objectsize.i64.p0(ptr null, i1 false, i1 true, i1 false)
  store i64 %null, ptr %out
  ret void
}

; The sum of the sizes that are left of `n` words, at each of five steps of one word.
define i64 @dynamic(i64 %n) {
entry:
  %start = call ptr @calloc(i64 %n, i64 4)
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %sum1, %loop ]
  %left = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 true)
  %sum1 = add i64 %sum, %left
  %next = getelementptr i32, ptr %p, i64 1
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, 5
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %sum1
}

define i32 @main() {
  %sum = call i64 @dynamic(i64 3)
  %wrong = icmp ne i64 %sum, 24
  %status = zext i1 %wrong to i32
  ret i32 %status
}
