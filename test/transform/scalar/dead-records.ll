; RUN: hone -S -passes='always-inline,dead-records' %s | FileCheck %s --implicit-check-not='#dbg_'

; Nothing is left of this call, so a debugger is never inside it.
define internal i32 @identity(i32 %x) alwaysinline !dbg !4 {
    #dbg_value(i32 %x, !10, !DIExpression(), !11)
  ret i32 %x, !dbg !11
}

define internal i32 @twice(i32 %y) alwaysinline !dbg !5 {
    #dbg_value(i32 %y, !12, !DIExpression(), !13)
  %sum = add i32 %y, %y, !dbg !13
  ret i32 %sum, !dbg !13
}

; It has no instruction of its own, but is a frame around one.
define internal i32 @wrapper(i32 %z) alwaysinline !dbg !6 {
    #dbg_value(i32 %z, !14, !DIExpression(), !15)
  %result = call i32 @twice(i32 %z), !dbg !15
  ret i32 %result, !dbg !15
}

; CHECK-LABEL: @calls
; CHECK: #dbg_value(i32 %a, ![[Z:[0-9]+]]
; CHECK: #dbg_value(i32 %a, ![[Y:[0-9]+]]
define i32 @calls(i32 %a) !dbg !7 {
  %same = call i32 @identity(i32 %a), !dbg !16
  %result = call i32 @wrapper(i32 %same), !dbg !16
  ret i32 %result, !dbg !16
}

; RUN: hone -S -passes='mem2reg,dead-records' %s | FileCheck %s --check-prefix=OVERRIDE
; OVERRIDE-LABEL: @assigns
; OVERRIDE-NEXT: #dbg_value(i32 2,
; OVERRIDE-NEXT: call
; OVERRIDE-NEXT: #dbg_value(i32 3,
; CHECK-LABEL: @assigns
; CHECK: #dbg_declare
declare void @pause()
define void @assigns() !dbg !8 {
  %slot = alloca i32
    #dbg_declare(ptr %slot, !17, !DIExpression(), !18)
  store i32 1, ptr %slot
  store i32 2, ptr %slot
  call void @pause(), !dbg !18
  store i32 3, ptr %slot
  ret void, !dbg !18
}

; CHECK-DAG: ![[Z]] = !DILocalVariable(name: "z"
; CHECK-DAG: ![[Y]] = !DILocalVariable(name: "y"
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "identity", file: !1, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!5 = distinct !DISubprogram(name: "twice", file: !1, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!6 = distinct !DISubprogram(name: "wrapper", file: !1, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!7 = distinct !DISubprogram(name: "calls", file: !1, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!8 = distinct !DISubprogram(name: "assigns", file: !1, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!9 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!10 = !DILocalVariable(name: "x", scope: !4, type: !9)
!11 = !DILocation(line: 1, scope: !4)
!12 = !DILocalVariable(name: "y", scope: !5, type: !9)
!13 = !DILocation(line: 2, scope: !5)
!14 = !DILocalVariable(name: "z", scope: !6, type: !9)
!15 = !DILocation(line: 3, scope: !6)
!16 = !DILocation(line: 4, scope: !7)
!17 = !DILocalVariable(name: "v", scope: !8, type: !9)
!18 = !DILocation(line: 5, scope: !8)
