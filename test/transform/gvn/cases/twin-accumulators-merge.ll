; Two accumulators that start equal and are updated alike are one value .
; RUN: hone -S -passes=gvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; RUN: hone -S -O2 %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; CHECK-LABEL: define {{.*}}@drift(
; CHECK: ret i32 0
; CHECK-LABEL: define {{.*}}@main(

@text = global [5 x i8] c"hone\00"

define i32 @drift(ptr %s, i32 %seed) noinline {
entry:
  br label %loop
loop:
  %p = phi ptr [ %s, %entry ], [ %q, %loop ]
  %left = phi i32 [ %seed, %entry ], [ %left2, %loop ]
  %right = phi i32 [ %seed, %entry ], [ %right2, %loop ]
  %c = load i8, ptr %p
  %wide = zext i8 %c to i32
  %left1 = mul i32 %left, 33
  %left2 = xor i32 %left1, %wide
  %right1 = mul i32 %right, 33
  %right2 = xor i32 %right1, %wide
  %q = getelementptr i8, ptr %p, i64 1
  %more = icmp ne i8 %c, 0
  br i1 %more, label %loop, label %exit
exit:
  %gap = sub i32 %left2, %right2
  ret i32 %gap
}

@in0 = global ptr @text
@in1 = global i32 5381

define i32 @main() {
  %x0 = load volatile ptr, ptr @in0
  %x1 = load volatile i32, ptr @in1
  %r0 = call i32 @drift(ptr %x0, i32 %x1)
  %bad0 = icmp ne i32 %r0, 0
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
