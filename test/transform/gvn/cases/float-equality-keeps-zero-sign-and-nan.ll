; Floats that compare equal may differ in the sign of zero, and ueq also holds for NaN, so neither compare
; allows substitution.
; RUN: hone -S -passes=gvn %s -o %t.ll
; RUN: lli %t.ll
; RUN: hone -S -passes=newgvn %s -o %t.ll
; RUN: lli %t.ll

define i64 @bits_differ(double %a, double %b) noinline {
entry:
  %equal = fcmp oeq double %a, %b
  br i1 %equal, label %compare, label %other
compare:
  %ia = bitcast double %a to i64
  %ib = bitcast double %b to i64
  %delta = xor i64 %ia, %ib
  ret i64 %delta
other:
  ret i64 1
}

define i1 @is_nan_or_four(double %a) noinline {
entry:
  %maybe = fcmp ueq double %a, 4.0
  br i1 %maybe, label %test, label %other
test:
  %nan = fcmp uno double %a, 0.0
  ret i1 %nan
other:
  ret i1 false
}

@in0 = global double 0.0
@in1 = global double -0.0
@in2 = global double 0x7FF8000000000000

define i32 @main() {
  %x0 = load volatile double, ptr @in0
  %x1 = load volatile double, ptr @in1
  %r0 = call i64 @bits_differ(double %x0, double %x1)
  %bad0 = icmp ne i64 %r0, -9223372036854775808
  %x2 = load volatile double, ptr @in2
  %r1 = call i1 @is_nan_or_four(double %x2)
  %bad1 = icmp ne i1 %r1, true
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
