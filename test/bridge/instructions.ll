; Every kind of instruction comes back as it went in.
; RUN: opt -S %s -o %t.before
; RUN: hone -force-round-trip -verify-each -passes=verify -stats -S %s -o %t.after 2>&1 | FileCheck %s
; RUN: diff %t.before %t.after
; CHECK-NOT: left-out
; CHECK: import.functions
; CHECK-NOT: left-out

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

$shared = comdat any

@table = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@counter = thread_local global i32 0
@type = external constant ptr
@labels = constant [2 x ptr] [ptr blockaddress(@computed_goto, %left), ptr blockaddress(@computed_goto, %right)]
@other_name = alias [4 x i32], ptr @table

define linkonce_odr i128 @shared(i128 %wide, i32 %a, i32 %b) comdat {
  %sum = add nuw nsw i32 %a, %b
  %quotient = sdiv exact i32 %sum, 3
  %bits = or disjoint i32 %quotient, 1
  %small = trunc nuw i32 %bits to i8
  %back = zext nneg i8 %small to i128
  %less = icmp samesign ult i128 %back, %wide
  %chosen = select i1 %less, i128 %back, i128 170141183460469231731687303715884105727, !prof !0
  %fixed = freeze i128 %chosen
  ret i128 %fixed
}

define x86_fp80 @floats(float %a, half %b) {
  %slot = alloca x86_fp80, align 16
  %sum = fadd fast float %a, -0.0
  %negated = fneg nnan float %sum
  %root = call afn float @llvm.sqrt.f32(float %negated), !fpmath !1
  %odd = fcmp une half %b, 0xH7E00
  %long = fpext float %root to x86_fp80
  %result = select nsz i1 %odd, x86_fp80 %long, x86_fp80 0xK3FFF8000000000000000
  ret x86_fp80 %result
}

define <4 x i32> @vectors(<4 x i32> %v, <2 x ptr> %pointers, <vscale x 2 x i64> %scalable, ptr %out) {
  %plus = add <4 x i32> %v, splat (i32 7)
  %mixed = mul <4 x i32> %plus, <i32 1, i32 poison, i32 undef, i32 4>
  %lane = extractelement <4 x i32> %mixed, i64 1
  %put = insertelement <4 x i32> %mixed, i32 %lane, i32 0
  %turned = shufflevector <4 x i32> %put, <4 x i32> zeroinitializer, <4 x i32> <i32 3, i32 poison, i32 5, i32 0>
  %next = getelementptr inbounds i32, <2 x ptr> %pointers, <2 x i64> <i64 1, i64 2>
  store <2 x ptr> %next, ptr %out, align 16
  %twice = add nsw <vscale x 2 x i64> %scalable, %scalable
  store <vscale x 2 x i64> %twice, ptr %out, align 16
  ret <4 x i32> %turned
}

define i32 @remote(ptr addrspace(70000) %p) {
  %v = load i32, ptr addrspace(70000) %p, align 4
  ret i32 %v
}

define { i32, i1 } @atomics(ptr %p, i64 %count) {
  %buffer = alloca i8, i64 %count, align 32
  %seen = load atomic volatile i32, ptr %p syncscope("singlethread") acquire, align 4
  store atomic i32 %seen, ptr getelementptr inbounds nuw (i8, ptr @table, i64 8) release, align 4
  %old = atomicrmw umax ptr %p, i32 %seen seq_cst, align 8
  fence acq_rel
  %swap = cmpxchg weak volatile ptr %p, i32 %old, i32 1 acq_rel monotonic, align 4
  %ok = extractvalue { i32, i1 } %swap, 1
  %pair = insertvalue { i32, i1 } { i32 5, i1 poison }, i1 %ok, 1
  call void @llvm.memcpy.p0.p0.i64(ptr align 32 %buffer, ptr align 4 @other_name, i64 16, i1 true)
  %own = call ptr @llvm.threadlocal.address.p0(ptr @counter)
  store i64 ptrtoint (ptr @table to i64), ptr %own, align 8
  store ptr inttoptr (i64 8 to ptr), ptr %p, align 8
  ret { i32, i1 } %pair
}

define i32 @exceptions(i32 %x) personality ptr @personality {
entry:
  %result = invoke fastcc noundef signext i32 @may_throw(i32 signext %x) [ "deopt"(i32 %x) ]
          to label %done unwind label %pad

done:
  ret i32 %result

pad:
  %exception = landingpad { ptr, i32 }
          cleanup
          catch ptr @type
          filter [1 x ptr] [ptr @type]
  resume { ptr, i32 } %exception
}

define i32 @computed_goto(ptr %where) {
entry:
  indirectbr ptr %where, [label %left, label %right]

left:
  callbr void asm sideeffect "jmp ${0:l}", "!i"()
          to label %through [label %right]

through:
  ret i32 1

right:
  %v = phi i32 [ 2, %entry ], [ 3, %left ]
  ret i32 %v
}

define i32 @variadic(i32 %n, ...) {
entry:
  %list = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %list)
  %jumped = call i32 @setjmp(ptr %list) returns_twice
  br label %loop

loop:
  %i = phi i32 [ %jumped, %entry ], [ %item, %loop ], [ %item, %loop ]
  %item = va_arg ptr %list, i32
  switch i32 %item, label %loop [
    i32 0, label %exit
    i32 9, label %loop
  ], !prof !2, !llvm.loop !3

exit:
  ret i32 %i
}

define i32 @forwards(ptr byval({ i64, i64 }) align 8 %pair) {
  %v = load i32, ptr %pair, align 8, !range !5, !tbaa !6, !noundef !{}
  notail call void asm "nop", ""()
  %result = musttail call i32 @forwards(ptr byval({ i64, i64 }) align 8 %pair)
  ret i32 %result
}

declare fastcc i32 @may_throw(i32)
declare i32 @personality(...)
declare i32 @setjmp(ptr) returns_twice

!0 = !{!"branch_weights", i32 1, i32 9}
!1 = !{float 2.5}
!2 = !{!"branch_weights", i32 5, i32 0, i32 7}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.unroll.count", i32 4}
!5 = !{i32 0, i32 10}
!6 = !{!7, !7, i64 0}
!7 = !{!"int", !8, i64 0}
!8 = !{!"types"}
