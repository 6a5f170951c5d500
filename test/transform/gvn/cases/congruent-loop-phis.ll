; Two loop phis with the same start and the same update merge, and a third with another start does not.
; RUN: hone -S -passes=gvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; RUN: hone -S -passes=newgvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; CHECK-LABEL: define {{.*}}@triplets(
; CHECK-COUNT-2: = mul
; CHECK-NOT: = mul
; CHECK-LABEL: define {{.*}}@main(

define i32 @triplets(i32 %seed, i32 %limit) noinline {
entry:
  br label %loop
loop:
  %a = phi i32 [ %seed, %entry ], [ %a1, %loop ]
  %b = phi i32 [ %seed, %entry ], [ %b1, %loop ]
  %c = phi i32 [ 1, %entry ], [ %c1, %loop ]
  %a1 = mul i32 %a, 3
  %b1 = mul i32 %b, 3
  %c1 = mul i32 %c, 3
  %more = icmp ult i32 %a1, %limit
  br i1 %more, label %loop, label %exit
exit:
  %result = add i32 %b1, %c1
  ret i32 %result
}

@in0 = global i32 2
@in1 = global i32 100

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %x1 = load volatile i32, ptr @in1
  %r0 = call i32 @triplets(i32 %x0, i32 %x1)
  %bad0 = icmp ne i32 %r0, 243
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
