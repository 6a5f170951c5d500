; RUN: hone -passes='print<memoryssa>' -disable-output %s 2>&1 | FileCheck %s

declare void @unknown()
declare i32 @peek(ptr) memory(argmem: read)

; CHECK-LABEL: form
; CHECK:      ; 1 = MemoryDef(liveOnEntry)
; CHECK-NEXT: store
; CHECK:      ; 2 = MemoryPhi({entry{{[.0-9]*}},1},{loop{{[.0-9]*}},3})
; CHECK-NEXT: ; MemoryUse(1)
; CHECK-NEXT: %own{{.*}} = load
; CHECK-NEXT: ; MemoryUse(2)
; CHECK-NEXT: %shared{{.*}} = load
; CHECK-NEXT: ; 3 = MemoryDef(2)
; CHECK-NEXT: call
; CHECK:      ; MemoryUse(1)
; CHECK-NEXT: %peeked{{.*}} = call
define void @form(ptr noalias %p, ptr %q, i1 %again) {
entry:
  store i32 1, ptr %p
  br label %loop
loop:
  %own = load i32, ptr %p
  %shared = load i32, ptr %q
  call void @unknown()
  br i1 %again, label %loop, label %exit
exit:
  %peeked = call i32 @peek(ptr captures(none) %p)
  ret void
}
