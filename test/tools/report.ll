; RUN: hone -passes=gvn -disable-output %s -report=%t.html '-report-function=</script><b>f' -time-trace-file=%t.json
; RUN: %python %S/Inputs/browse.py %t.html | FileCheck %s
; CHECK: <table id="passes">{{.*}}>gvn</td>
; CHECK: <table id="functions">{{.*}}>&lt;/script&gt;&lt;b&gt;f</td>
; CHECK: <table id="remarks"><tr class="passed">{{.*}}load of type i32 eliminated
; CHECK: <summary class="">1. gvn</summary>
; CHECK-SAME: store <span class="name chosen">%p.1</span>, <span class="name">%v.2</span>
; CHECK-SAME: <del class="">- <span class="name">%again.
; CHECK-SAME: <ins class="">+ ret <span class="name">%v.2</span></ins>

; RUN: %python -m json.tool --sort-keys %t.json | FileCheck %s --check-prefix=TRACE
; TRACE: "traceEvents": [
; TRACE: "detail": "</script><b>f"
; TRACE: "name": "gvn",
; TRACE-NEXT: "ph": "X",

; RUN: not hone -O2 -disable-output %s -report=%t.html -report-function=othr 2>&1 | FileCheck %s --check-prefix=TYPO
; TYPO: unknown function 'othr'{{.*}}'other'

define i32 @"</script><b>f"(ptr %p, i32 %v) {
  store i32 %v, ptr %p
  %again = load i32, ptr %p
  ret i32 %again
}

declare void @other()
