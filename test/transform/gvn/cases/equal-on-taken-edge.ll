; x and y are one value on the edge where x==y holds, and stay distinct on the other edge.
; RUN: hone -S -passes=gvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; RUN: hone -S -passes=newgvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; CHECK-LABEL: define {{.*}}@gap(
; CHECK-NOT: = xor
; CHECK-LABEL: define {{.*}}@main(

define i32 @gap(i32 %x, i32 %y) noinline {
entry:
  %equal = icmp eq i32 %x, %y
  br i1 %equal, label %same, label %different
same:
  %nothing = xor i32 %x, %y
  ret i32 %nothing
different:
  %something = sub i32 %x, %y
  ret i32 %something
}

@in0 = global i32 8
@in1 = global i32 3

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %r0 = call i32 @gap(i32 %x0, i32 %x0)
  %bad0 = icmp ne i32 %r0, 0
  %x1 = load volatile i32, ptr @in1
  %r1 = call i32 @gap(i32 %x0, i32 %x1)
  %bad1 = icmp ne i32 %r1, 5
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
