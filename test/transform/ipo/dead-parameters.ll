; An internal function whose calls are all known loses the parameters and the result that nothing uses.
; RUN: hone -verify-each -passes=deadargelim -S %s | opt -passes=verify -S | FileCheck %s

declare void @use(ptr)
declare i32 @personality(...)

; CHECK: define internal fastcc void @narrowed(ptr nonnull %p, ptr byval(i64) %copy) #{{.*}} section "own" !dbg
; CHECK:   #dbg_value(i32 poison
; CHECK:   ret void
define internal fastcc nonnull ptr @narrowed(i32 %unused, ptr nonnull returned %p, ptr byval(i64) %copy) noinline
    section "own" !dbg !3 {
    #dbg_value(i32 %unused, !5, !DIExpression(), !6)
  call void @use(ptr %p)
  ret ptr %p
}

; CHECK: define internal float @keeps_result(float %x)
define internal float @keeps_result(i32 %unused, float %x) {
  ret float %x
}

; CHECK: define internal void @variadic(i32 %unused, ...)
define internal void @variadic(i32 %unused, ...) {
  ret void
}

; CHECK: define internal void @mistyped(i32 %unused)
define internal void @mistyped(i32 %unused) {
  ret void
}

; CHECK-LABEL: @caller(
; CHECK-NEXT:    %r = tail call nnan float @keeps_result(float 1.0
; CHECK:         invoke fastcc void @narrowed(ptr %p, ptr byval(i64) %p)
; CHECK-NEXT:      to label %done unwind label %pad, !prof
define float @caller(ptr %p) personality ptr @personality {
  %r = tail call nnan float @keeps_result(i32 1, float 1.0)
  call void (i32, ...) @variadic(i32 1, i32 2)
  call void @mistyped(i32 1)
  call void @mistyped()
  invoke fastcc nonnull ptr @narrowed(i32 1, ptr %p, ptr byval(i64) %p) to label %done unwind label %pad, !prof !7
pad:
  landingpad { ptr, i32 } cleanup
  br label %done
done:
  ret float %r
}

; CHECK: !DISubroutineType(cc: DW_CC_nocall
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "narrowed", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "unused", arg: 1, scope: !3)
!6 = !DILocation(line: 1, scope: !3)
!7 = !{!"branch_weights", i32 9, i32 1}
