; A call that can throw leaves the loop, so stores are not sunk below it and a trapping load is not hoisted
; above it.
; RUN: hone -S -verify-each -passes='gvn,loop-mssa(licm)' %s -o %t.ll
; RUN: lli %t.ll

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@progress = global i32 -1
@step = global i32 10
@_ZTIi = external constant ptr
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)

define void @throw_if(i1 %now) noinline memory(inaccessiblemem: readwrite) {
entry:
  br i1 %now, label %raise, label %quiet
raise:
  %object = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %object, ptr @_ZTIi, ptr null)
  unreachable
quiet:
  ret void
}

define void @work(i32 %n, i32 %fatal, ptr noalias %stride) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr @progress
  %now = icmp eq i32 %i, %fatal
  call void @throw_if(i1 %now)
  %by = load i32, ptr %stride
  %next = add i32 %i, %by
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define i32 @attempt(i32 %n, i32 %fatal, ptr %stride) noinline personality ptr @__gxx_personality_v0 {
entry:
  invoke void @work(i32 %n, i32 %fatal, ptr %stride) to label %done unwind label %caught
caught:
  %pad = landingpad { ptr, i32 } catch ptr null
  %error = extractvalue { ptr, i32 } %pad, 0
  %object = call ptr @__cxa_begin_catch(ptr %error)
  call void @__cxa_end_catch()
  br label %done
done:
  %v = load i32, ptr @progress
  ret i32 %v
}

@in0 = global i32 90
@in1 = global i32 30
@in2 = global ptr @step
@in3 = global i32 0
@in4 = global ptr null

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %x1 = load volatile i32, ptr @in1
  %x2 = load volatile ptr, ptr @in2
  %r0 = call i32 @attempt(i32 %x0, i32 %x1, ptr %x2)
  %bad0 = icmp ne i32 %r0, 30
  %x3 = load volatile i32, ptr @in3
  %x4 = load volatile ptr, ptr @in4
  %r1 = call i32 @attempt(i32 %x0, i32 %x3, ptr %x4)
  %bad1 = icmp ne i32 %r1, 0
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
