; Trees that pass through phis.
; RUN: hone -passes=slp-vectorizer -verify-each -S %s | FileCheck %s
; RUN: hone -passes='slp-vectorizer<force>' -verify-each -S %s | FileCheck %s --check-prefix=FORCED
target triple = "x86_64-linux-gnu"

; Each lane adds in the order of the scalar loop, so no flag is needed.
; CHECK-LABEL: @accumulators(
; CHECK-NOT:     phi double
; CHECK:         [[SUM:%.*]] = phi <2 x double> [ zeroinitializer, %entry ], [ [[NEXT:%.*]], %loop ]
; CHECK-NEXT:    load <2 x double>
; CHECK-NEXT:    [[NEXT]] = fadd <2 x double> [[SUM]],
; CHECK-NOT:     fadd
; CHECK:         store <2 x double> [[NEXT]], ptr %out
define void @accumulators(ptr %in, ptr %end, ptr %out) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %in, %entry ], [ %onward, %loop ]
  %x = phi double [ 0.0, %entry ], [ %x1, %loop ]
  %y = phi double [ 0.0, %entry ], [ %y1, %loop ]
  %q = getelementptr i8, ptr %p, i64 8
  %dx = load double, ptr %p
  %dy = load double, ptr %q
  %x1 = fadd double %x, %dx
  %y1 = fadd double %y, %dy
  %onward = getelementptr i8, ptr %p, i64 16
  %done = icmp eq ptr %onward, %end
  br i1 %done, label %exit, label %loop
exit:
  %out1 = getelementptr i8, ptr %out, i64 8
  store double %x1, ptr %out
  store double %y1, ptr %out1
  ret void
}

; Packing in each iteration costs more than one store saves.
; CHECK-LABEL: @unrelated(
; CHECK-NOT:     <2 x
; CHECK:         ret
define void @unrelated(double %a, double %b, ptr %out) {
entry:
  br label %loop
loop:
  %x = phi double [ %a, %entry ], [ %x1, %loop ]
  %y = phi double [ %b, %entry ], [ %y1, %loop ]
  %x1 = fmul double %a, %b
  %y1 = call double @next()
  %done = call i1 @isDone()
  br i1 %done, label %exit, label %loop
exit:
  %out1 = getelementptr i8, ptr %out, i64 8
  store double %x, ptr %out
  store double %y, ptr %out1
  ret void
}

; The loads feed the next iteration's stores, so the first may not wait until after this one's.
; FORCED-LABEL: @load_before_the_stores(
; FORCED-NOT:     load <
; FORCED:         store <2 x float>
; FORCED-NOT:     load <
; FORCED:         ret
define void @load_before_the_stores(ptr %in, ptr %out, i32 %n) {
entry:
  %in1 = getelementptr i8, ptr %in, i64 4
  %out1 = getelementptr i8, ptr %out, i64 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %x = phi float [ 1.0, %entry ], [ %x1, %loop ]
  %y = phi float [ 2.0, %entry ], [ %y1, %loop ]
  %x1 = load float, ptr %in
  store float %x, ptr %out
  store float %y, ptr %out1
  %y1 = load float, ptr %in1
  %i1 = add i32 %i, 1
  %done = icmp eq i32 %i1, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; FORCED-LABEL: @after_invoke(
; FORCED-NOT:     phi <
define void @after_invoke(i1 %c, ptr %out) personality ptr null {
entry:
  br i1 %c, label %call, label %join
call:
  %got = invoke double @next() to label %join unwind label %pad
join:
  %x = phi double [ 0.0, %entry ], [ %got, %call ]
  %y = phi double [ 1.0, %entry ], [ 2.0, %call ]
  %out1 = getelementptr i8, ptr %out, i64 8
  store double %x, ptr %out
  store double %y, ptr %out1
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  ret void
}

declare double @next()
declare i1 @isDone()
