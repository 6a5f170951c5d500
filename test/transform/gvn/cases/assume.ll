; assume(a==b) makes a and b one value, and assume(a>=b) does not.
; RUN: hone -S -passes=gvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; RUN: hone -S -passes=newgvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; CHECK-LABEL: define {{.*}}@assumed_equal(
; CHECK-NOT: = sub
; CHECK-LABEL: define {{.*}}@assumed_at_least(
; CHECK-LABEL: define {{.*}}@main(

declare void @llvm.assume(i1)

define i32 @assumed_equal(i32 %a, i32 %b) noinline {
  %fact = icmp eq i32 %a, %b
  call void @llvm.assume(i1 %fact)
  %zero = sub i32 %a, %b
  ret i32 %zero
}

define i32 @assumed_at_least(i32 %a, i32 %b) noinline {
  %fact = icmp sge i32 %a, %b
  call void @llvm.assume(i1 %fact)
  %excess = sub i32 %a, %b
  ret i32 %excess
}

@in0 = global i32 9
@in1 = global i32 4

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %r0 = call i32 @assumed_equal(i32 %x0, i32 %x0)
  %bad0 = icmp ne i32 %r0, 0
  %x1 = load volatile i32, ptr @in1
  %r1 = call i32 @assumed_at_least(i32 %x0, i32 %x1)
  %bad1 = icmp ne i32 %r1, 5
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
