; A CPU implies features, and so does a feature.
; RUN: hone -passes=inline -S %s | FileCheck %s
target triple = "x86_64-unknown-linux-gnu"

define void @needs_sse2() "target-cpu"="x86-64" "target-features"="+sse,+sse2" {
  ret void
}
define void @needs_avx() "target-cpu"="x86-64" "target-features"="+avx" {
  ret void
}
define void @needs_haswell() "target-cpu"="haswell" {
  ret void
}

; CHECK-LABEL: @baseline(
; CHECK-NEXT:    call void @needs_avx()
; CHECK-NEXT:    ret void
define void @baseline() "target-cpu"="x86-64" {
  call void @needs_sse2()
  call void @needs_avx()
  ret void
}

; CHECK-LABEL: @has_avx2(
; CHECK-NEXT:    call void @needs_haswell()
; CHECK-NEXT:    ret void
define void @has_avx2() "target-cpu"="x86-64" "target-features"="+avx2" {
  call void @needs_avx()
  call void @needs_haswell()
  ret void
}

; CHECK-LABEL: @without_sse(
; CHECK-NEXT:    call void @needs_sse2()
define void @without_sse() "target-cpu"="x86-64" "target-features"="-sse" {
  call void @needs_sse2()
  ret void
}
