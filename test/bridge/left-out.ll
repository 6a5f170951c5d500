; A function that hone cannot model is reported and left as it is, and keeps alive what it names.
; RUN: hone -O2 -stats -pass-remarks-missed=import -S %s -o %t 2>&1 | FileCheck %s --check-prefix=REPORT
; RUN: FileCheck %s < %t
; REPORT-DAG: funclets is not optimized: it uses tokens or funclets
; REPORT-DAG: 1 {{.*}}import.functions-left-out

; CHECK: define internal void @helper(
define internal void @helper() {
  call void @may_throw()
  ret void
}

; CHECK-LABEL: @funclets(
; CHECK: %unused = add i32 1, 2
; CHECK: cleanupret
define void @funclets() personality ptr @__CxxFrameHandler3 {
  %unused = add i32 1, 2
  invoke void @helper() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
}

declare void @may_throw()
declare i32 @__CxxFrameHandler3(...)
