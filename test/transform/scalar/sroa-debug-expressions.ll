; A variable behind a pointer in a slot stays visible. One at an offset in a slot is dropped, not misplaced.
; RUN: hone -passes=sroa -verify-each -S %s | FileCheck %s --implicit-check-not=dbg_

; CHECK: #dbg_value(ptr %p, [[BEHIND:![0-9]+]], !DIExpression(DW_OP_deref),
; CHECK: [[BEHIND]] = !DILocalVariable(name: "behind"
define i64 @f(ptr %p, i64 %n) !dbg !3 {
  %s = alloca { ptr, i64 }
    #dbg_declare(ptr %s, !4, !DIExpression(DW_OP_deref), !7)
    #dbg_declare(ptr %s, !5, !DIExpression(DW_OP_plus_uconst, 8), !7)
  %s.8 = getelementptr i8, ptr %s, i64 8
  store ptr %p, ptr %s
  store i64 %n, ptr %s.8
  %address = load ptr, ptr %s
  %result = load i64, ptr %s.8
  store i64 %result, ptr %address
  ret i64 %result
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "behind", scope: !3, type: !6)
!5 = !DILocalVariable(name: "inside", scope: !3, type: !6)
!6 = !DIBasicType(name: "wide", size: 128, encoding: DW_ATE_signed)
!7 = !DILocation(line: 1, scope: !3)
