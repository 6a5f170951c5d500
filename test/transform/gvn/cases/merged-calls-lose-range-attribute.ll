; When two equal calls or shifts are merged, a range attribute or exact flag that only the first one had
; does not survive.
; RUN: hone -S -passes=gvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; RUN: hone -S -passes=newgvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; CHECK-LABEL: define {{.*}}@leading(
; CHECK: call i32 @llvm.ctlz
; CHECK-LABEL: define {{.*}}@quarter(
; CHECK: = lshr i32
; CHECK-LABEL: define {{.*}}@main(

@hint = global i32 0
declare i32 @llvm.ctlz.i32(i32, i1)

define i32 @leading(i32 %x) noinline {
  %small = call range(i32 16, 33) i32 @llvm.ctlz.i32(i32 %x, i1 false)
  store i32 %small, ptr @hint
  %any = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  ret i32 %any
}

define i32 @quarter(i32 %x) noinline {
  %even = lshr exact i32 %x, 2
  store i32 %even, ptr @hint
  %any = lshr i32 %x, 2
  ret i32 %any
}

@in0 = global i32 1048579

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %r0 = call i32 @leading(i32 %x0)
  %bad0 = icmp ne i32 %r0, 11
  %r1 = call i32 @quarter(i32 %x0)
  %bad1 = icmp ne i32 %r1, 262144
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
