; LLVM's code generator loses a phi of a landing pad if an earlier block has an equal one.
; RUN: hone -force-round-trip -S %s -o %t.ll && FileCheck %s < %t.ll
; RUN: llc -O2 -mtriple=x86_64-linux-gnu -verify-machineinstrs %t.ll -o /dev/null

declare void @may_throw(i32)
declare i32 @__gxx_personality_v0(...)

; CHECK: {{^}}pad:
; CHECK: {{^}}returned:
define i32 @twins(i1 %which, i32 %x, i32 %y) personality ptr @__gxx_personality_v0 {
entry:
  br i1 %which, label %left, label %right
left:
  invoke void @may_throw(i32 1) to label %returned unwind label %pad
right:
  %z = add i32 %y, 5
  invoke void @may_throw(i32 2) to label %returned unwind label %pad
returned:
  %normal = phi i32 [ %x, %left ], [ %z, %right ]
  call void @may_throw(i32 %normal)
  ret i32 0
pad:
  %thrown = phi i32 [ %x, %left ], [ %z, %right ]
  %exception = landingpad { ptr, i32 } catch ptr null
  ret i32 %thrown
}
