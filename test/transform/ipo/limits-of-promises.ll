; What attributes and bundles keep the passes across functions from concluding.
; RUN: hone -S -passes=function-attrs %s | FileCheck %s --check-prefix=ATTRS
; RUN: hone -S -passes=deadargelim %s | FileCheck %s --check-prefix=DEAD
; RUN: hone -S -passes=inline %s | FileCheck %s --check-prefix=INLINE

; `mustprogress` does not cover a callee.
; ATTRS-NOT: willreturn
; ATTRS: define void @calls_spinner(
define void @calls_spinner() mustprogress {
  call void @may_spin()
  ret void
}

; ATTRS: willreturn
; ATTRS-NEXT: define void @own_loop(
define void @own_loop(i1 %again) mustprogress {
  br label %loop
loop:
  call void @returns()
  br i1 %again, label %loop, label %done
done:
  ret void
}

declare void @may_spin() memory(none) nounwind
declare void @returns() memory(none) nounwind willreturn

; The bundle passes the result on.
; DEAD-LABEL: define internal ptr @object(
; DEAD-NEXT: ret ptr %p
define internal ptr @object(ptr %p) {
  ret ptr %p
}
define void @claims(ptr %p) {
  call ptr @object(ptr %p) [ "clang.arc.attachedcall"(ptr @objc_retainAutoreleasedReturnValue) ]
  ret void
}
declare ptr @objc_retainAutoreleasedReturnValue(ptr)

; Nothing can be written through poison.
; DEAD: define void @leaves_undefined(ptr %p)
; DEAD: call void @leaves_undefined(ptr poison)
define void @leaves_undefined(ptr initializes((0, 4)) %p) {
  ret void
}
define void @passes_output(ptr %p) {
  call void @leaves_undefined(ptr %p)
  ret void
}

; In the caller it could be vectorized.
; INLINE-LABEL: define void @may_use_vectors(
; INLINE-NEXT: call void @integer_only(
define void @integer_only(ptr %p) noimplicitfloat {
  store i128 0, ptr %p
  ret void
}
define void @may_use_vectors(ptr %p) {
  call void @integer_only(ptr %p)
  ret void
}
