; Calls that stay, even when they are marked alwaysinline.
; RUN: hone -passes=always-inline -verify-each -S %s | FileCheck %s

declare void @work()
declare i32 @setjmp(ptr) returns_twice
declare void @takes_vector(<8 x float>)
@label = global ptr blockaddress(@has_label, %target)

define weak void @interposable() alwaysinline {
  ret void
}
define void @has_label() alwaysinline {
  br label %target
target:
  ret void
}
define void @jumps_back(ptr %buffer) alwaysinline {
  call i32 @setjmp(ptr %buffer)
  ret void
}
define void @variadic(ptr %list, ...) alwaysinline {
  call void @llvm.va_start(ptr %list)
  ret void
}
define void @must_tail() alwaysinline {
  musttail call void @work()
  ret void
}
define void @bare() alwaysinline naked {
  unreachable
}
define void @strict() alwaysinline strictfp {
  ret void
}
define void @null_is_valid() alwaysinline null_pointer_is_valid {
  ret void
}
define void @needs_avx() alwaysinline "target-features"="+sse2,+avx" {
  ret void
}
define void @recursive() alwaysinline {
  call void @recursive()
  ret void
}
define void @empty() alwaysinline {
  ret void
}

; CHECK-LABEL: @caller(
; CHECK-NEXT:    call void @interposable()
; CHECK-NEXT:    call void @has_label()
; CHECK-NEXT:    call void @jumps_back(
; CHECK-NEXT:    call void (ptr, ...) @variadic(
; CHECK-NEXT:    call void @must_tail()
; CHECK-NEXT:    call void @bare()
; CHECK-NEXT:    call void @strict()
; CHECK-NEXT:    call void @null_is_valid()
; CHECK-NEXT:    call void @needs_avx()
; CHECK-NEXT:    call void @recursive()
; CHECK-NEXT:    call void @empty() [ "unknown"() ]
; CHECK-NEXT:    call void @empty() #
; CHECK-NEXT:    call void @empty(i32 1)
; CHECK-NEXT:    ret void
define void @caller(ptr %p) "target-features"="+sse2" {
  call void @interposable()
  call void @has_label()
  call void @jumps_back(ptr %p)
  call void (ptr, ...) @variadic(ptr %p)
  call void @must_tail()
  call void @bare()
  call void @strict()
  call void @null_is_valid()
  call void @needs_avx()
  call void @recursive()
  call void @empty() [ "unknown"() ]
  call void @empty() noinline
  call void @empty(i32 1)
  call void @empty()
  ret void
}

define void @passes_vector() alwaysinline "target-features"="+sse2" {
  call void @takes_vector(<8 x float> zeroinitializer)
  ret void
}

; CHECK-LABEL: @has_more_features(
; CHECK-NEXT:    call void @passes_vector()
; CHECK-NEXT:    ret void
define void @has_more_features() "target-features"="+sse2,+avx,+avx2" {
  call void @needs_avx()
  call void @passes_vector()
  ret void
}

define void @ping() alwaysinline {
  call void @pong()
  ret void
}
define void @pong() alwaysinline {
  call void @ping()
  ret void
}

; CHECK-LABEL: @enters_cycle(
; CHECK-NEXT:    call void @p{{[io]}}ng()
define void @enters_cycle() {
  call void @ping()
  ret void
}
