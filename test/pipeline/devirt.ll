; The list runs again, on that component alone, after a call has become direct.
; RUN: hone -passes='devirt<3>(no-op-cgscc,mem2reg)' -opt-bisect-limit=-1 -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=CHECK,AGAIN --implicit-check-not=no-op-cgscc
; RUN: hone -passes='devirt<0>(no-op-cgscc,mem2reg)' -opt-bisect-limit=-1 -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=no-op-cgscc
; CHECK: no-op-cgscc on (target)
; CHECK: no-op-cgscc on (becomes_direct)
; AGAIN: no-op-cgscc on (becomes_direct)
; CHECK: no-op-cgscc on (stays_indirect)

define void @target() {
  ret void
}

define void @becomes_direct() {
  %slot = alloca ptr
  store ptr @target, ptr %slot
  %callee = load ptr, ptr %slot
  call void %callee()
  ret void
}

define void @stays_indirect(ptr %given) {
  %slot = alloca ptr
  store ptr %given, ptr %slot
  %callee = load ptr, ptr %slot
  call void %callee()
  ret void
}
