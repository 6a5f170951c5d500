; Callees come first, also those that are reached only through a table or an alias. Within a cycle of
; references the calls decide. An optnone function gets only the required passes.
; RUN: hone -passes='no-op-cgscc' -opt-bisect-limit=-1 -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --match-full-lines --implicit-check-not=BISECT
; CHECK-DAG: BISECT: running pass ({{[1-3]}}) no-op-cgscc on (in_table)
; CHECK-DAG: BISECT: running pass ({{[1-3]}}) no-op-cgscc on (aliased)
; CHECK-DAG: BISECT: running pass ({{[1-3]}}) no-op-cgscc on (even, odd)
; CHECK: BISECT: running pass (4) no-op-cgscc on (names_its_caller)
; CHECK: BISECT: running pass (5) no-op-cgscc on (top)

; RUN: hone -passes='no-op-function,no-op-loop,no-op-module' -opt-bisect-limit=2 -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=LIMIT --match-full-lines --implicit-check-not=BISECT
; LIMIT: BISECT: running pass (1) no-op-function on top
; LIMIT: BISECT: running pass (2) no-op-function on names_its_caller
; LIMIT: BISECT: NOT running pass (3) no-op-function on even
; LIMIT: BISECT: NOT running pass (4) no-op-function on odd
; LIMIT: BISECT: NOT running pass (5) no-op-function on in_table
; LIMIT: BISECT: NOT running pass (6) no-op-function on aliased
; LIMIT: BISECT: NOT running pass (7) no-op-module on [module]

; RUN: hone -passes=print -opt-bisect-limit=0 -disable-output %s 2>&1 | FileCheck %s --check-prefix=REQUIRED
; REQUIRED: untouchable

; A pass that found nothing is not asked again.
; RUN: hone -passes='no-op-function,no-op-module,no-op-function' -stats -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=IDLE
; IDLE: 6 pipeline.idle-passes-skipped

@table = constant [1 x ptr] [ptr @in_table]
@alias = alias void (), ptr @aliased
declare void @keep(ptr)

define void @top() {
  call void @keep(ptr @table)
  call void @alias()
  call void @names_its_caller()
  ret void
}

define void @names_its_caller() {
  call void @keep(ptr @top)
  call void @even()
  ret void
}

define void @even() {
  call void @odd()
  ret void
}

define void @odd() {
  call void @even()
  ret void
}

define void @in_table() {
  ret void
}

define void @aliased() {
  ret void
}

define void @untouchable() noinline optnone {
  ret void
}
