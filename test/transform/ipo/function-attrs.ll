; RUN: hone -passes=function-attrs -S %s | FileCheck %s

@counter = global i32 0
@limit = constant i32 9
@saved = global ptr null
declare void @unknown()
declare noalias ptr @allocate() nounwind
declare i32 @personality(...)

; CHECK:      ; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none)
; CHECK-NEXT: define i32 @local_and_constant(
define i32 @local_and_constant() {
  %slot = alloca i32
  %value = load i32, ptr @limit
  store i32 %value, ptr %slot
  ret i32 %value
}

; CHECK:      memory(argmem: readwrite)
; CHECK-NEXT: @copies(ptr writeonly captures(none) %to, ptr readonly captures(none) %from, ptr readnone captures(none) %idle)
define void @copies(ptr %to, ptr %from, ptr %idle) {
  %value = load i32, ptr %from
  %field = getelementptr i8, ptr %to, i64 4
  store i32 %value, ptr %field
  ret void
}

; CHECK:      memory(readwrite, argmem: write, inaccessiblemem: none{{.*}})
; CHECK-NEXT: @through_callee(ptr writeonly captures(none) %p)
define void @through_callee(ptr %p) {
  call void @copies(ptr @counter, ptr @counter, ptr null)
  call void @copies(ptr %p, ptr @limit, ptr null)
  ret void
}

; A loop need not end.
; CHECK:      ; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read)
; CHECK-NEXT: @scans(ptr readonly captures(ret: address, provenance) %start)
define ptr @scans(ptr %start) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %next = getelementptr i8, ptr %p, i64 1
  %done = load i1, ptr %p
  br i1 %done, label %exit, label %loop
exit:
  ret ptr %p
}

; The second argument reaches the store only in the second iteration.
; CHECK: @swaps(ptr writeonly captures(none) %a, ptr writeonly captures(none) %b,
define void @swaps(ptr %a, ptr %b, i1 %more) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %q, %loop ]
  %q = phi ptr [ %b, %entry ], [ %p, %loop ]
  store i8 0, ptr %p
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK: @escapes(ptr %stored, ptr %converted, ptr readnone captures(address) %compared, ptr readnone captures(address_is_null) %tested)
define void @escapes(ptr %stored, ptr %converted, ptr %compared, ptr %tested) {
  store ptr %stored, ptr @saved
  ptrtoint ptr %converted to i64
  icmp eq ptr %compared, @counter
  icmp eq ptr %tested, null
  ret void
}

; CHECK:      ; Function Attrs: nofree nosync nounwind memory(write, inaccessiblemem: none{{.*}})
; CHECK-NEXT: @even(ptr writeonly captures(none) %p,
define void @even(ptr %p, i1 %c) {
  br i1 %c, label %more, label %done
more:
  call void @odd(ptr %p, ptr @counter)
  br label %done
done:
  ret void
}

; CHECK: @odd(ptr writeonly captures(none) %p, ptr writeonly captures(none) %q)
define void @odd(ptr %p, ptr %q) {
  store i8 0, ptr %p
  call void @even(ptr %q, i1 false)
  ret void
}

; CHECK:      ; Function Attrs: mustprogress nofree norecurse nounwind willreturn{{$}}
; CHECK-NEXT: @acquires(
define i32 @acquires(ptr %p) {
  %value = load atomic i32, ptr %p acquire, align 4
  ret i32 %value
}

; CHECK:      ; Function Attrs: nofree norecurse nounwind memory(argmem: readwrite, inaccessiblemem: readwrite)
; CHECK-NEXT: @pokes_device(ptr %p)
define void @pokes_device(ptr %p) {
  store volatile i32 0, ptr %p
  ret void
}

; CHECK:      ; Function Attrs: noreturn{{$}}
; CHECK-NEXT: @stops(
define void @stops() {
  call void @unknown()
  unreachable
}

; CHECK:      ; Function Attrs: nounwind{{$}}
; CHECK-NEXT: @catches_all(
define void @catches_all() personality ptr @personality {
  invoke void @unknown() to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

; CHECK: @catches_some() personality
define void @catches_some() personality ptr @personality {
  invoke void @unknown() to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } catch ptr @limit
  br label %done
done:
  ret void
}

; CHECK: define linkonce_odr void @may_be_exchanged(ptr %p) {
define linkonce_odr void @may_be_exchanged(ptr %p) {
  ret void
}

; CHECK: define noalias ptr @fresh(
define ptr @fresh() {
  %p = call ptr @allocate()
  store i8 0, ptr %p
  ret ptr %p
}

; CHECK: define ptr @fresh_but_remembered(
define ptr @fresh_but_remembered() {
  %p = call ptr @allocate()
  %inside = getelementptr i8, ptr %p, i64 1
  store ptr %inside, ptr @saved
  ret ptr %p
}

; CHECK: define nonnull ptr @address(
define ptr @address() {
  ret ptr @counter
}

@absolute = external global i8, !absolute_symbol !{i64 0, i64 16}

; CHECK: define ptr @address_may_be_zero(
define ptr @address_may_be_zero() {
  ret ptr @absolute
}

; CHECK: define void @has_bundle(ptr captures(none) %p)
define void @has_bundle(ptr %p) {
  call void @copies(ptr null, ptr null, ptr %p) [ "unknown"() ]
  ret void
}
