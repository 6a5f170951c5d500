; The only call of an internal function is inlined however many branches lead to it, unless it is unlikely.
; RUN: hone -verify-each -passes='inline<threshold=0>' -S %s | FileCheck %s

declare void @work()

define internal void @rare() {
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  ret void
}

; CHECK-LABEL: @calls_rare(
; CHECK: call void @work()
define void @calls_rare(i1 %c) {
  br i1 %c, label %then, label %end, !prof !{!"branch_weights", i32 1, i32 127}
then:
  call void @rare()
  br label %end
end:
  ret void
}

define internal void @unlikely() {
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  ret void
}

; CHECK-LABEL: @calls_unlikely(
; CHECK: call void @unlikely()
define void @calls_unlikely(i1 %c) {
  br i1 %c, label %then, label %end, !prof !{!"branch_weights", i32 1, i32 2000}
then:
  call void @unlikely()
  br label %end
end:
  ret void
}
