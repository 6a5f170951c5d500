; Sinking leaves valid code and the same values when the exit phi is reached by indirectbr or sits in a
; landing pad.
; RUN: hone -S -verify-each -passes='loop-mssa(licm)' %s -o %t.ll
; RUN: lli %t.ll

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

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

define i32 @computed_exit(i32 %n, i32 %stop, i32 %key) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %early = mul i32 %i, %key
  %hit = icmp eq i32 %i, %stop
  %target = select i1 %hit, ptr blockaddress(@computed_exit, %exit), ptr blockaddress(@computed_exit, %latch)
  indirectbr ptr %target, [label %exit, label %latch]
latch:
  %late = xor i32 %i, %key
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i32 [ %early, %loop ], [ %late, %latch ]
  ret i32 %result
}

define i32 @unwind_exit(i32 %n, i32 %stop, i32 %key) noinline personality ptr @__gxx_personality_v0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %second ]
  %early = mul i32 %i, %key
  %hit = icmp eq i32 %i, %stop
  invoke void @throw_if(i1 %hit) to label %second unwind label %caught
second:
  %late = xor i32 %i, %key
  %next = add i32 %i, 1
  %spent = icmp uge i32 %next, %n
  invoke void @throw_if(i1 %spent) to label %loop unwind label %caught
caught:
  %result = phi i32 [ %early, %loop ], [ %late, %second ]
  %pad = landingpad { ptr, i32 } catch ptr null
  %error = extractvalue { ptr, i32 } %pad, 0
  %object = call ptr @__cxa_begin_catch(ptr %error)
  call void @__cxa_end_catch()
  ret i32 %result
}

@in0 = global i32 10
@in1 = global i32 4
@in2 = global i32 100
@in3 = global i32 44

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %x1 = load volatile i32, ptr @in1
  %x2 = load volatile i32, ptr @in2
  %r0 = call i32 @computed_exit(i32 %x0, i32 %x1, i32 %x2)
  %bad0 = icmp ne i32 %r0, 400
  %x3 = load volatile i32, ptr @in3
  %r1 = call i32 @computed_exit(i32 %x0, i32 %x3, i32 %x2)
  %bad1 = icmp ne i32 %r1, 109
  %r2 = call i32 @unwind_exit(i32 %x0, i32 %x1, i32 %x2)
  %bad2 = icmp ne i32 %r2, 400
  %r3 = call i32 @unwind_exit(i32 %x0, i32 %x3, i32 %x2)
  %bad3 = icmp ne i32 %r3, 109
  %any1 = or i1 %bad0, %bad1
  %any2 = or i1 %any1, %bad2
  %any3 = or i1 %any2, %bad3
  %status = zext i1 %any3 to i32
  ret i32 %status
}
