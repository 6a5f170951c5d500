; a<b implies a<=b and rules out a>b, but a<=b does not imply a<b.
; RUN: hone -S -passes=gvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; RUN: hone -S -passes=newgvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; CHECK-LABEL: define {{.*}}@strict(
; CHECK: icmp
; CHECK-NOT: icmp
; CHECK-LABEL: define {{.*}}@weak(
; CHECK-LABEL: define {{.*}}@main(

define i32 @strict(i32 %a, i32 %b) noinline {
entry:
  %less = icmp slt i32 %a, %b
  br i1 %less, label %yes, label %no
yes:
  %at_most = icmp sle i32 %a, %b
  %greater = icmp sgt i32 %a, %b
  %u = select i1 %at_most, i32 1, i32 2
  %v = select i1 %greater, i32 10, i32 20
  %r = add i32 %u, %v
  ret i32 %r
no:
  ret i32 0
}

define i1 @weak(i32 %a, i32 %b) noinline {
entry:
  %at_most = icmp sle i32 %a, %b
  br i1 %at_most, label %yes, label %no
yes:
  %below = icmp slt i32 %a, %b
  ret i1 %below
no:
  ret i1 false
}

@in0 = global i32 -4
@in1 = global i32 3

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %x1 = load volatile i32, ptr @in1
  %r0 = call i32 @strict(i32 %x0, i32 %x1)
  %bad0 = icmp ne i32 %r0, 21
  %r1 = call i1 @weak(i32 %x1, i32 %x1)
  %bad1 = icmp ne i1 %r1, false
  %r2 = call i1 @weak(i32 %x0, i32 %x1)
  %bad2 = icmp ne i1 %r2, true
  %any1 = or i1 %bad0, %bad1
  %any2 = or i1 %any1, %bad2
  %status = zext i1 %any2 to i32
  ret i32 %status
}
