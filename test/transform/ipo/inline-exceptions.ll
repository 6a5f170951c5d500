; Inlining an invoke sends the callee's exceptions to the invoke's landing pad.
; RUN: hone -passes=always-inline -verify-each -S %s | FileCheck %s

declare void @throws()
declare void @quiet() nounwind
declare void @note(i32) nounwind
declare i32 @personality(...)
declare i32 @other_personality(...)
@outer_type = external constant ptr
@inner_type = external constant ptr

define internal void @plain() alwaysinline {
  call void @quiet()
  call void @throws()
  ret void
}

define internal void @silent() alwaysinline {
  call void @quiet()
  ret void
}

define internal void @cleans_up() alwaysinline personality ptr @personality {
  invoke void @throws() to label %fine unwind label %inner
fine:
  ret void
inner:
  %inner.exception = landingpad { ptr, i32 } catch ptr @inner_type
  call void @quiet()
  resume { ptr, i32 } %inner.exception
}

; CHECK-LABEL: @calls_become_invokes(
; CHECK:       pad:
; CHECK-NEXT:    %step = phi i32 [ 1, %entry ], [ 2, %second ]
; CHECK:         call void @quiet()
; CHECK-NEXT:    invoke void @throws()
; CHECK-NEXT:      unwind label %pad
define void @calls_become_invokes() personality ptr @personality {
entry:
  invoke void @throws() to label %second unwind label %pad
second:
  invoke void @plain() to label %done unwind label %pad
done:
  ret void
pad:
  %step = phi i32 [ 1, %entry ], [ 2, %second ]
  %exception = landingpad { ptr, i32 } cleanup
  call void @note(i32 %step)
  resume { ptr, i32 } %exception
}

; CHECK-LABEL: @pad_goes(
; CHECK-NOT:     landingpad
; CHECK:       {{^}}}
define void @pad_goes() personality ptr @personality {
  invoke void @silent() to label %done unwind label %pad
done:
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

; CHECK-LABEL: @resume_joins_handler(
; CHECK:         %inner.exception = landingpad { ptr, i32 }
; CHECK-NEXT:      cleanup
; CHECK-NEXT:      catch ptr @inner_type
; CHECK-NEXT:      catch ptr @outer_type
; CHECK-NEXT:    call void @quiet()
; CHECK-NEXT:    br label
; CHECK:         [[EXCEPTION:%.*]] = phi { ptr, i32 } [ %exception, %pad ], [ %inner.exception, %inner ]
; CHECK-NEXT:    [[STEP:%.*]] = phi i32 [ %step, %pad ], [ 2, %inner ]
; CHECK-NEXT:    call void @note(i32 [[STEP]])
; CHECK-NEXT:    resume { ptr, i32 } [[EXCEPTION]]
define void @resume_joins_handler() personality ptr @personality {
entry:
  invoke void @throws() to label %second unwind label %pad
second:
  invoke void @cleans_up() to label %done unwind label %pad
done:
  ret void
pad:
  %step = phi i32 [ 1, %entry ], [ 2, %second ]
  %exception = landingpad { ptr, i32 } cleanup catch ptr @outer_type
  call void @note(i32 %step)
  resume { ptr, i32 } %exception
}

; CHECK-LABEL: @takes_personality() personality ptr @personality
; CHECK:         resume { ptr, i32 } %inner.exception
define void @takes_personality() {
  call void @cleans_up()
  ret void
}

; CHECK-LABEL: @has_another_personality(
; CHECK-NEXT:    call void @cleans_up()
define void @has_another_personality() personality ptr @other_personality {
  call void @cleans_up()
  ret void
}
