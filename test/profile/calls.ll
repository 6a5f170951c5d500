; Inlining shares out the entry count, and the counts and value profiles of calls, between the copy and the rest.
; RUN: hone -passes=inline -S %s | FileCheck %s

declare void @work()
declare i32 @personality(...)

; CHECK:      define void @callee({{.*}} !prof ![[ENTRIES:[0-9]+]]
; CHECK-NEXT:   call void %f(), !prof ![[TARGETS:[0-9]+]]
; CHECK-NEXT:   call void @llvm.memcpy{{.*}} !prof ![[SIZES:[0-9]+]]
; CHECK-NEXT:   call void @work(), !prof ![[CALLS:[0-9]+]]
define void @callee(ptr %f, ptr %p, ptr %q, i64 %n) alwaysinline !prof !{!"function_entry_count", i64 1000} {
  call void %f(), !prof !{!"VP", i32 0, i64 1000, i64 111, i64 800, i64 222, i64 200}
  call void @llvm.memcpy(ptr %p, ptr %q, i64 %n, i1 false), !prof !{!"VP", i32 1, i64 1000, i64 8, i64 500}
  call void @work(), !prof !{!"branch_weights", i32 1000}
  ret void
}

; CHECK-LABEL: @caller(
; CHECK:         invoke void %f()
; CHECK-NEXT:      to {{.*}} !prof ![[COPIED_TARGETS:[0-9]+]]
; CHECK:         call void @llvm.memcpy{{.*}} !prof ![[COPIED_SIZES:[0-9]+]]
define void @caller(ptr %f, ptr %p, ptr %q, i64 %n, i1 %c) personality ptr @personality
    !prof !{!"function_entry_count", i64 400} {
  br i1 %c, label %calls, label %done, !prof !{!"branch_weights", i32 3, i32 1}
calls:
  invoke void @callee(ptr %f, ptr %p, ptr %q, i64 %n) to label %again unwind label %pad
again:
  ; CHECK:      invoke void %p()
  ; CHECK-NEXT:   to {{.*}} !prof ![[OWN:[0-9]+]]
  invoke void %p() to label %done unwind label %pad, !prof !{!"VP", i32 0, i64 300, i64 333, i64 290}
pad:
  landingpad { ptr, i32 } cleanup
  ret void
done:
  ret void
}

; Two entries make this cycle irreducible. Its blocks run 8 and 7 times for each 4 calls.
; CHECK-LABEL: @tangle(
define void @tangle(i1 %c, ptr %f) !prof !{!"function_entry_count", i64 400} {
  br i1 %c, label %left, label %right, !prof !{!"branch_weights", i32 3, i32 1}
left:
  call void @fromLeft()
  br i1 %c, label %right, label %done, !prof !{!"branch_weights", i32 6, i32 2}
right:
  call void @fromRight()
  br i1 %c, label %left, label %done, !prof !{!"branch_weights", i32 5, i32 2}
done:
  ret void
}
; CHECK: define void @fromLeft() !prof ![[LEFT:[0-9]+]]
define void @fromLeft() !prof !{!"function_entry_count", i64 1000} {
  ret void
}
; CHECK: define void @fromRight() !prof ![[RIGHT:[0-9]+]]
define void @fromRight() !prof !{!"function_entry_count", i64 1001} {
  ret void
}

; CHECK-DAG: ![[ENTRIES]] = !{!"function_entry_count", i64 700}
; CHECK-DAG: ![[TARGETS]] = !{!"VP", i32 0, i64 700, i64 111, i64 560, i64 222, i64 140}
; CHECK-DAG: ![[SIZES]] = !{!"VP", i32 1, i64 700, i64 8, i64 350}
; CHECK-DAG: ![[CALLS]] = !{!"branch_weights", i32 700}
; CHECK-DAG: ![[COPIED_TARGETS]] = !{!"VP", i32 0, i64 300, i64 111, i64 240, i64 222, i64 60}
; CHECK-DAG: ![[COPIED_SIZES]] = !{!"VP", i32 1, i64 300, i64 8, i64 150}
; CHECK-DAG: ![[OWN]] = !{!"VP", i32 0, i64 300, i64 333, i64 290}
; CHECK-DAG: ![[LEFT]] = !{!"function_entry_count", i64 200}
; CHECK-DAG: ![[RIGHT]] = !{!"function_entry_count", i64 301}
