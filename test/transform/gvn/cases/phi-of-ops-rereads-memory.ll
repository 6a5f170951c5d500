; Pushing an operation through a loop phi does not reuse a loaded value from before the store of the
; previous round.
; RUN: hone -S -passes=gvn %s -o %t.ll
; RUN: lli %t.ll
; RUN: hone -S -passes=newgvn %s -o %t.ll
; RUN: lli %t.ll

@level = global i32 3

define i32 @rise(i32 %limit) noinline {
entry:
  br label %loop
loop:
  %warm = phi i1 [ false, %entry ], [ true, %body ]
  %now = load i32, ptr @level
  %high = icmp ugt i32 %now, %limit
  %stop = and i1 %warm, %high
  br i1 %stop, label %exit, label %body
body:
  %twice = shl i32 %now, 1
  store i32 %twice, ptr @level
  br label %loop
exit:
  ret i32 %now
}

@in0 = global i32 50

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %r0 = call i32 @rise(i32 %x0)
  %bad0 = icmp ne i32 %r0, 96
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
