; RUN: hone -S -verify-each -passes=licm %s | FileCheck %s

declare void @use(...) nounwind willreturn nosync memory(inaccessiblemem: readwrite)

; CHECK-LABEL: @sum(
; CHECK: [[FIXED:%.*]] = sub i64 %a, %b
; CHECK: %y = sub i64 [[FIXED]], %i
define void @sum(i64 %a, i64 %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = sub i64 %a, %i
  %y = sub i64 %x, %b
  call void (...) @use(i64 %y)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @product_loses_nsw(
; CHECK: [[FIXED:%.*]] = mul i64 %a, %b
; CHECK: %y = mul i64 %i, [[FIXED]]
define void @product_loses_nsw(i64 %a, i64 %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = mul nsw i64 %a, %i
  %y = mul nsw i64 %x, %b
  call void (...) @use(i64 %y)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @factor_of_a_sum(
; CHECK-COUNT-2: mul i64 %{{[ab]}}, %c
; CHECK: {{^}}loop:
; CHECK-COUNT-2: mul
; CHECK-NOT: mul
; CHECK: ret
define void @factor_of_a_sum(i64 %a, i64 %b, i64 noundef %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = xor i64 %i, 5
  %x = mul i64 %i, %a
  %y = mul i64 %j, %b
  %s = add i64 %x, %y
  %z = mul i64 %s, %c
  call void (...) @use(i64 %z)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @floats_need_leave(
; CHECK: {{^}}loop:
; CHECK: fadd
; CHECK: fadd
; CHECK: fdiv
define void @floats_need_leave(double %a, double %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %f = uitofp i64 %i to double
  %x = fadd double %f, %a
  %y = fadd double %x, %b
  %z = fdiv double %y, %a
  call void (...) @use(double %z)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @reciprocal(
; CHECK: fdiv arcp double 1.0{{.*}}, %a
; CHECK: {{^}}loop:
; CHECK: %z = fmul
define void @reciprocal(double %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %f = uitofp i64 %i to double
  %z = fdiv arcp double %f, %a
  call void (...) @use(double %z)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @address(
; CHECK: [[BASE:%.*]] = getelementptr i8, ptr %p, i64 %a
; CHECK: %at = getelementptr {{.*}}, ptr [[BASE]], i64 %i
define void @address(ptr %p, i64 %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %row = getelementptr inbounds i32, ptr %p, i64 %i
  %at = getelementptr inbounds i8, ptr %row, i64 %a
  call void (...) @use(ptr %at)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @bound_that_may_wrap(
; CHECK: {{^}}loop:
; CHECK: %c = icmp slt i64 %x, %b
define void @bound_that_may_wrap(i64 %a, i64 %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = add nsw i64 %i, %a
  %c = icmp slt i64 %x, %b
  call void (...) @use(i1 %c)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @bound_that_cannot(
; CHECK: [[BOUND:%.*]] = sub nsw i64 100, %a
; CHECK: %c = icmp slt i64 %i, [[BOUND]]
define void @bound_that_cannot(i32 %small, i64 %n) {
entry:
  %a = sext i32 %small to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = add nsw i64 %i, %a
  %c = icmp slt i64 %x, 100
  call void (...) @use(i1 %c)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @two_bounds(
; CHECK: [[B:%.*]] = freeze i64 %b
; CHECK: [[LEAST:%.*]] = call i64 @llvm.umin.i64(i64 %a, i64 [[B]])
; CHECK: %e = icmp ult i64 %i, [[LEAST]]
define void @two_bounds(i64 %a, i64 %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %c = icmp ult i64 %i, %a
  %d = icmp ugt i64 %b, %i
  %e = select i1 %c, i1 %d, i1 false
  call void (...) @use(i1 %e)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
