; RUN: hone -passes=gvn -disable-output %s 2>&1 | count 0
; RUN: hone -passes=gvn -pass-remarks=other -disable-output %s 2>&1 | count 0

; RUN: hone -passes=gvn -pass-remarks='g.n' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=PASSED --implicit-check-not=remark:
; PASSED: remark: source.c:3:7: load of type i32 eliminated

; RUN: hone -passes=gvn -pass-remarks-missed=gvn -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=MISSED --implicit-check-not=remark:
; MISSED: remark: source.c:5:9: load of type i32 not eliminated

; RUN: hone -passes=gvn -pass-remarks-output=%t.yaml -disable-output %s 2>&1 | count 0
; RUN: FileCheck %s < %t.yaml
; RUN: hone -passes=gvn -pass-remarks-output=%t.bits -pass-remarks-format=bitstream -disable-output %s
; RUN: llvm-remarkutil bitstream2yaml %t.bits | FileCheck %s
; CHECK:      --- !Passed
; CHECK-NEXT: Pass: gvn
; CHECK-NEXT: Name: LoadElim
; CHECK-NEXT: DebugLoc: { File: source.c, Line: 3, Column: 7 }
; CHECK-NEXT: Function: f
; CHECK:      --- !Missed

; RUN: hone -passes=gvn -pass-remarks-output=%t.yaml -pass-remarks-filter=other -disable-output %s
; RUN: count 0 < %t.yaml

declare void @clobber(i32)

define i32 @f(ptr %p, i32 %x) !dbg !2 {
  store i32 %x, ptr %p
  %known = load i32, ptr %p, !dbg !DILocation(line: 3, column: 7, scope: !2)
  call void @clobber(i32 %known)
  %unknown = load i32, ptr %p, !dbg !DILocation(line: 5, column: 9, scope: !2)
  ret i32 %unknown
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "source.c", directory: "/")
!2 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !DISubroutineType(types: !{}), unit: !0, spFlags: DISPFlagDefinition)
!3 = !{i32 2, !"Debug Info Version", i32 3}
