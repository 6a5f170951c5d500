; A callee without a subprogram takes the call's location, so its variables have no scope to be in.
; RUN: hone -passes=inline -S %s | FileCheck %s

declare void @use(i32)

; CHECK-LABEL: @caller(
; CHECK-NEXT:    call void @use(i32 %x), !dbg
; CHECK-NEXT:    ret void
define void @caller(i32 %x) !dbg !3 {
  call void @callee(i32 %x), !dbg !DILocation(line: 1, scope: !3)
  ret void
}

define internal void @callee(i32 %x) {
    #dbg_value(i32 %x, !5, !DIExpression(), !6)
  call void @use(i32 %x)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "caller", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "callee", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocalVariable(name: "x", arg: 1, scope: !4)
!6 = !DILocation(line: 2, scope: !4)
