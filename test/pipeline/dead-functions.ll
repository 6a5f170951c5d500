; The inliner's phase erases a discardable function when its last use goes, and then what only that one used.
; RUN: hone -passes='inline,walk' -S %s | FileCheck %s --implicit-check-not=define
; CHECK: define void @exported()
; CHECK: define linkonce_odr void @shares_comdat()
; CHECK: define linkonce_odr void @sibling()
; CHECK: define internal void @in_table()
; CHECK: define internal void @inherited()
; CHECK: define void @caller()

; Other bottom-up phases erase nothing.
; RUN: hone -passes='cgscc(walk)' -S %s | grep 'define internal void @never_called'

$alone = comdat any
$shared = comdat any
@table = constant ptr @in_table
declare void @effect()

define void @exported() {
  ret void
}

define linkonce_odr void @alone() comdat {
  ret void
}

define linkonce_odr void @shares_comdat() comdat($shared) {
  ret void
}

define linkonce_odr void @sibling() noinline comdat($shared) {
  call void @effect()
  ret void
}

define internal void @in_table() {
  ret void
}

define internal void @inherited() noinline {
  call void @effect()
  ret void
}

define internal void @wrapper() {
  call void @inherited()
  ret void
}

define internal void @only_for_the_dead() noinline {
  call void @effect()
  ret void
}

define internal void @never_called() noinline {
  call void @only_for_the_dead()
  ret void
}

define void @caller() {
  call void @exported()
  call void @alone()
  call void @shares_comdat()
  call void @sibling()
  call void @in_table()
  call void @wrapper()
  br i1 false, label %dead, label %end
dead:
  call void @never_called()
  br label %end
end:
  ret void
}
