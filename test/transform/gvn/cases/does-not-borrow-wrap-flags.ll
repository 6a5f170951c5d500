; A wrapping add that is congruent to an nsw add neither inherits the flag nor is simplified as if it had
; it.
; RUN: hone -S -passes=gvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; RUN: hone -S -passes=newgvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; CHECK-LABEL: define {{.*}}@grows(
; CHECK: = add i8
; CHECK-LABEL: define {{.*}}@main(

@strict = global i8 0
@loose = global i8 0

define i1 @grows(i8 %x) noinline {
  %checked = add nsw i8 %x, 5
  store i8 %checked, ptr @strict
  %wrapped = add i8 %x, 5
  store i8 %wrapped, ptr @loose
  %up = icmp sgt i8 %wrapped, %x
  ret i1 %up
}

@in0 = global i8 125
@in1 = global i8 3

define i32 @main() {
  %x0 = load volatile i8, ptr @in0
  %r0 = call i1 @grows(i8 %x0)
  %bad0 = icmp ne i1 %r0, false
  %x1 = load volatile i8, ptr @in1
  %r1 = call i1 @grows(i8 %x1)
  %bad1 = icmp ne i1 %r1, true
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
