; A value computed from x before a test of x against a constant is itself a constant on the equal edge.
; RUN: hone -S -passes=gvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; RUN: hone -S -passes=newgvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; CHECK-LABEL: define {{.*}}@size_of(
; CHECK: store i32 44,
; CHECK-LABEL: define {{.*}}@main(

@chosen = global i32 0

define i32 @size_of(i32 %count) noinline {
entry:
  %body = mul i32 %count, 12
  %size = add i32 %body, 8
  %three = icmp eq i32 %count, 3
  br i1 %three, label %special, label %general
special:
  store i32 %size, ptr @chosen
  ret i32 0
general:
  ret i32 %size
}

@in0 = global i32 3
@in1 = global i32 4

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %r0 = call i32 @size_of(i32 %x0)
  %bad0 = icmp ne i32 %r0, 0
  %x1 = load volatile i32, ptr @in1
  %r1 = call i32 @size_of(i32 %x1)
  %bad1 = icmp ne i32 %r1, 56
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
