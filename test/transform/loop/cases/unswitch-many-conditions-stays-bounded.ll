; A loop with 22 independent invariant conditions is compiled promptly instead of being cloned for every
; combination.
; RUN: hone -S -verify-each -passes='simple-loop-unswitch<nontrivial>' %s -o %t.ll
; RUN: lli %t.ll
; RUN: grep -c 'store volatile i32 1,' %t.ll | FileCheck %s --check-prefix=COPIES
; COPIES: {{^[1-8]$}}

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@total = global i32 0

define i32 @options(i32 %n, i32 noundef %level) noinline {
entry:
  %rest0 = urem i32 %level, 2
  %on0 = icmp eq i32 %rest0, 0
  %rest1 = urem i32 %level, 3
  %on1 = icmp eq i32 %rest1, 0
  %rest2 = urem i32 %level, 5
  %on2 = icmp eq i32 %rest2, 0
  %rest3 = urem i32 %level, 7
  %on3 = icmp eq i32 %rest3, 0
  %rest4 = urem i32 %level, 11
  %on4 = icmp eq i32 %rest4, 0
  %rest5 = urem i32 %level, 13
  %on5 = icmp eq i32 %rest5, 0
  %rest6 = urem i32 %level, 17
  %on6 = icmp eq i32 %rest6, 0
  %rest7 = urem i32 %level, 19
  %on7 = icmp eq i32 %rest7, 0
  %rest8 = urem i32 %level, 23
  %on8 = icmp eq i32 %rest8, 0
  %rest9 = urem i32 %level, 29
  %on9 = icmp eq i32 %rest9, 0
  %rest10 = urem i32 %level, 31
  %on10 = icmp eq i32 %rest10, 0
  %rest11 = urem i32 %level, 37
  %on11 = icmp eq i32 %rest11, 0
  %rest12 = urem i32 %level, 41
  %on12 = icmp eq i32 %rest12, 0
  %rest13 = urem i32 %level, 43
  %on13 = icmp eq i32 %rest13, 0
  %rest14 = urem i32 %level, 47
  %on14 = icmp eq i32 %rest14, 0
  %rest15 = urem i32 %level, 53
  %on15 = icmp eq i32 %rest15, 0
  %rest16 = urem i32 %level, 59
  %on16 = icmp eq i32 %rest16, 0
  %rest17 = urem i32 %level, 61
  %on17 = icmp eq i32 %rest17, 0
  %rest18 = urem i32 %level, 67
  %on18 = icmp eq i32 %rest18, 0
  %rest19 = urem i32 %level, 71
  %on19 = icmp eq i32 %rest19, 0
  %rest20 = urem i32 %level, 73
  %on20 = icmp eq i32 %rest20, 0
  %rest21 = urem i32 %level, 79
  %on21 = icmp eq i32 %rest21, 0
  br label %test0
test0:
  %i = phi i32 [ 0, %entry ], [ %next, %test22 ]
  br i1 %on0, label %do0, label %test1
do0:
  store volatile i32 1, ptr @total
  br label %test1
test1:
  br i1 %on1, label %do1, label %test2
do1:
  store volatile i32 2, ptr @total
  br label %test2
test2:
  br i1 %on2, label %do2, label %test3
do2:
  store volatile i32 3, ptr @total
  br label %test3
test3:
  br i1 %on3, label %do3, label %test4
do3:
  store volatile i32 4, ptr @total
  br label %test4
test4:
  br i1 %on4, label %do4, label %test5
do4:
  store volatile i32 5, ptr @total
  br label %test5
test5:
  br i1 %on5, label %do5, label %test6
do5:
  store volatile i32 6, ptr @total
  br label %test6
test6:
  br i1 %on6, label %do6, label %test7
do6:
  store volatile i32 7, ptr @total
  br label %test7
test7:
  br i1 %on7, label %do7, label %test8
do7:
  store volatile i32 8, ptr @total
  br label %test8
test8:
  br i1 %on8, label %do8, label %test9
do8:
  store volatile i32 9, ptr @total
  br label %test9
test9:
  br i1 %on9, label %do9, label %test10
do9:
  store volatile i32 10, ptr @total
  br label %test10
test10:
  br i1 %on10, label %do10, label %test11
do10:
  store volatile i32 11, ptr @total
  br label %test11
test11:
  br i1 %on11, label %do11, label %test12
do11:
  store volatile i32 12, ptr @total
  br label %test12
test12:
  br i1 %on12, label %do12, label %test13
do12:
  store volatile i32 13, ptr @total
  br label %test13
test13:
  br i1 %on13, label %do13, label %test14
do13:
  store volatile i32 14, ptr @total
  br label %test14
test14:
  br i1 %on14, label %do14, label %test15
do14:
  store volatile i32 15, ptr @total
  br label %test15
test15:
  br i1 %on15, label %do15, label %test16
do15:
  store volatile i32 16, ptr @total
  br label %test16
test16:
  br i1 %on16, label %do16, label %test17
do16:
  store volatile i32 17, ptr @total
  br label %test17
test17:
  br i1 %on17, label %do17, label %test18
do17:
  store volatile i32 18, ptr @total
  br label %test18
test18:
  br i1 %on18, label %do18, label %test19
do18:
  store volatile i32 19, ptr @total
  br label %test19
test19:
  br i1 %on19, label %do19, label %test20
do19:
  store volatile i32 20, ptr @total
  br label %test20
test20:
  br i1 %on20, label %do20, label %test21
do20:
  store volatile i32 21, ptr @total
  br label %test21
test21:
  br i1 %on21, label %do21, label %test22
do21:
  store volatile i32 22, ptr @total
  br label %test22
test22:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %test0, label %exit
exit:
  %last = load i32, ptr @total
  ret i32 %last
}

@in0 = global i32 3
@in1 = global i32 286

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %x1 = load volatile i32, ptr @in1
  %r0 = call i32 @options(i32 %x0, i32 %x1)
  %bad0 = icmp ne i32 %r0, 6
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
