; A compare that repeats or inverts the branch condition folds on both edges.
; RUN: hone -S -passes=gvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; RUN: hone -S -passes=newgvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; CHECK-LABEL: define {{.*}}@classify(
; CHECK: icmp
; CHECK-NOT: icmp
; CHECK-LABEL: define {{.*}}@main(

define i32 @classify(i32 %a, i32 %b) noinline {
entry:
  %less = icmp slt i32 %a, %b
  br i1 %less, label %yes, label %no
yes:
  %again1 = icmp slt i32 %a, %b
  %inverse1 = icmp sge i32 %a, %b
  %u1 = select i1 %again1, i32 1, i32 2
  %v1 = select i1 %inverse1, i32 10, i32 20
  %r1 = add i32 %u1, %v1
  ret i32 %r1
no:
  %again2 = icmp slt i32 %a, %b
  %inverse2 = icmp sge i32 %a, %b
  %u2 = select i1 %again2, i32 1, i32 2
  %v2 = select i1 %inverse2, i32 10, i32 20
  %r2 = add i32 %u2, %v2
  ret i32 %r2
}

@in0 = global i32 -4
@in1 = global i32 3

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %x1 = load volatile i32, ptr @in1
  %r0 = call i32 @classify(i32 %x0, i32 %x1)
  %bad0 = icmp ne i32 %r0, 21
  %r1 = call i32 @classify(i32 %x1, i32 %x1)
  %bad1 = icmp ne i32 %r1, 12
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
