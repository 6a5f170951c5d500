; A float that is ordered-equal to a non-zero constant is that constant, but one equal to 0.0 may be -0.0.
; RUN: hone -S -passes=gvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; RUN: hone -S -passes=newgvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; CHECK-LABEL: define {{.*}}@equals_constant(
; CHECK-NOT: fmul
; CHECK-LABEL: define {{.*}}@equals_zero(
; CHECK-LABEL: define {{.*}}@main(

define i64 @equals_constant(double %x) noinline {
entry:
  %hit = fcmp oeq double %x, 2.5
  br i1 %hit, label %yes, label %no
yes:
  %scaled = fmul double %x, 4.0
  %whole = fptosi double %scaled to i64
  ret i64 %whole
no:
  ret i64 -1
}

define i64 @equals_zero(double %x) noinline {
entry:
  %hit = fcmp oeq double %x, 0.0
  br i1 %hit, label %yes, label %no
yes:
  %bits = bitcast double %x to i64
  ret i64 %bits
no:
  ret i64 -1
}

@in0 = global double 2.5
@in1 = global double -0.0
@in2 = global double 0.0

define i32 @main() {
  %x0 = load volatile double, ptr @in0
  %r0 = call i64 @equals_constant(double %x0)
  %bad0 = icmp ne i64 %r0, 10
  %x1 = load volatile double, ptr @in1
  %r1 = call i64 @equals_zero(double %x1)
  %bad1 = icmp ne i64 %r1, -9223372036854775808
  %x2 = load volatile double, ptr @in2
  %r2 = call i64 @equals_zero(double %x2)
  %bad2 = icmp ne i64 %r2, 0
  %any1 = or i1 %bad0, %bad1
  %any2 = or i1 %any1, %bad2
  %status = zext i1 %any2 to i32
  ret i32 %status
}
