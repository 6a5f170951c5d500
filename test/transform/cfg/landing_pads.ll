; RUN: hone -passes=simplifycfg -verify-each -S %s | FileCheck %s

declare void @work(i32)
declare i32 @personality(...)

; CHECK-LABEL: @cleanup_only_resumes(
; CHECK-NEXT: call void @work(i32 1)
; CHECK-NEXT: ret void
define void @cleanup_only_resumes() personality ptr @personality {
  invoke void @work(i32 1) to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  %object = extractvalue { ptr, i32 } %e, 0
  %kind = extractvalue { ptr, i32 } %e, 1
  br label %leave
leave:
  %half = insertvalue { ptr, i32 } poison, ptr %object, 0
  %whole = insertvalue { ptr, i32 } %half, i32 %kind, 1
  resume { ptr, i32 } %whole
done:
  ret void
}

; The unwinder sees the clause.
; CHECK-LABEL: @catch_stays(
; CHECK-NEXT: invoke
define void @catch_stays() personality ptr @personality {
  invoke void @work(i32 1) to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  resume { ptr, i32 } %e
done:
  ret void
}

; CHECK-LABEL: @equal_pads(
; CHECK: invoke void @work(i32 1)
; CHECK-NEXT: unwind label %[[PAD:.*]]
; CHECK: invoke void @work(i32 2)
; CHECK-NEXT: unwind label %[[PAD]]
; CHECK: invoke void @work(i32 3)
; CHECK-NEXT: unwind label %differs
define void @equal_pads() personality ptr @personality {
  invoke void @work(i32 1) to label %second unwind label %one
second:
  invoke void @work(i32 2) to label %third unwind label %two
third:
  invoke void @work(i32 3) to label %done unwind label %differs
one:
  %a = landingpad { ptr, i32 } cleanup
  br label %clean
two:
  %b = landingpad { ptr, i32 } cleanup
  br label %clean
differs:
  %c = landingpad { ptr, i32 } cleanup
  br label %clean
clean:
  %e = phi { ptr, i32 } [ %a, %one ], [ %b, %two ], [ %c, %differs ]
  %stage = phi i32 [ 0, %one ], [ 0, %two ], [ 1, %differs ]
  call void @work(i32 %stage)
  resume { ptr, i32 } %e
done:
  ret void
}
