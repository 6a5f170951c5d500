; RUN: hone -verify-each -passes=constmerge -S %s | FileCheck %s

; CHECK: @first = {{.*}} align 8
; CHECK-NOT: @second =
@first = private unnamed_addr constant [2 x i8] c"a\00", align 1
@second = internal unnamed_addr constant [2 x i8] c"a\00", align 8

@other = private unnamed_addr constant [2 x i8] c"b\00"
@longer = private unnamed_addr constant [3 x i8] c"a\00\00"
@named = internal constant [2 x i8] c"a\00"
@public = unnamed_addr constant [2 x i8] c"a\00"
@placed = private unnamed_addr constant [2 x i8] c"a\00", section "strings"
@listed = private unnamed_addr constant [2 x i8] c"a\00"
@mutable = private unnamed_addr global [2 x i8] c"a\00"
@llvm.used = appending global [1 x ptr] [ptr @listed]

; CHECK: [ptr @first, ptr @first, ptr @other, ptr @longer, ptr @named, ptr @public, ptr @placed, ptr @listed, ptr @mutable]
@all = global [9 x ptr] [ptr @first, ptr @second, ptr @other, ptr @longer, ptr @named, ptr @public, ptr @placed, ptr @listed, ptr @mutable]
