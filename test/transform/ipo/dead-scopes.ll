; RUN: hone -passes=dead-scopes -verify-each -S %s | FileCheck %s

; Scope 1 keeps the first two stores apart. No access is outside scope 2, so the store that is in both is apart
; from nothing, and must not be left in scope 1 alone.
; CHECK-LABEL: @stores(
; CHECK-NEXT:    call void @llvm.experimental.noalias.scope.decl(metadata [[LIVE:![0-9]+]])
; CHECK-NEXT:    store i8 1, ptr %p, align 1, !alias.scope [[LIVE]]
; CHECK-NEXT:    store i8 2, ptr %q, align 1, !noalias [[LIVE]]
; CHECK-NEXT:    store i8 3, ptr %r, align 1{{$}}
define void @stores(ptr %p, ptr %q, ptr %r) {
  call void @llvm.experimental.noalias.scope.decl(metadata !{!1})
  call void @llvm.experimental.noalias.scope.decl(metadata !{!2})
  call void @llvm.experimental.noalias.scope.decl(metadata !{!3})
  store i8 1, ptr %p, !alias.scope !{!1}
  store i8 2, ptr %q, !noalias !{!1, !3}
  store i8 3, ptr %r, !alias.scope !{!1, !2}
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = distinct !{!3, !0}
