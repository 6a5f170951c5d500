; Two pointers that compare equal may belong to different objects, so a store keeps the pointer it was
; written with.
; RUN: hone -S -passes=gvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; RUN: hone -S -passes=newgvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; CHECK-LABEL: define {{.*}}@write_first(
; CHECK-SAME: [[ONE:%[a-z]+]],
; CHECK: store i32 8, ptr [[ONE]],
; CHECK-LABEL: define {{.*}}@write_second(
; CHECK-SAME: [[TWO:%[a-z]+]])
; CHECK: store i32 9, ptr [[TWO]],
; CHECK-LABEL: define {{.*}}@main(

@cell = global i32 0

define i1 @write_first(ptr %one, ptr %two) noinline {
entry:
  %same = icmp eq ptr %one, %two
  br i1 %same, label %write, label %skip
write:
  store i32 8, ptr %one
  ret i1 true
skip:
  ret i1 false
}

define i1 @write_second(ptr %one, ptr %two) noinline {
entry:
  %same = icmp eq ptr %one, %two
  br i1 %same, label %write, label %skip
write:
  store i32 9, ptr %two
  ret i1 true
skip:
  ret i1 false
}

@in0 = global ptr @cell

define i32 @main() {
  %x0 = load volatile ptr, ptr @in0
  %r0 = call i1 @write_first(ptr %x0, ptr %x0)
  %bad0 = icmp ne i1 %r0, true
  %r1 = call i1 @write_second(ptr %x0, ptr %x0)
  %bad1 = icmp ne i1 %r1, true
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
