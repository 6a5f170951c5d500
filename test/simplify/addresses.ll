; Addresses differ only if they lie inside objects that are certain to be distinct.
; RUN: hone -passes=instsimplify -verify-each -S %s | FileCheck %s

@first = global i32 0
@second = global i32 0
@nameless = unnamed_addr constant i32 0
@optional = extern_weak global i32

; CHECK-LABEL: @distinct(
; CHECK-NEXT: ret i1 false
define i1 @distinct() {
  %r = icmp eq ptr @first, @second
  ret i1 %r
}

; CHECK-LABEL: @one_may_follow_the_other(
; CHECK-NEXT: %r = icmp
define i1 @one_may_follow_the_other() {
  %r = icmp eq ptr getelementptr (i8, ptr @first, i64 4), @second
  ret i1 %r
}

; CHECK-LABEL: @may_be_merged(
; CHECK-NEXT: %r = icmp
define i1 @may_be_merged() {
  %r = icmp eq ptr @first, @nameless
  ret i1 %r
}

; CHECK-LABEL: @exists(
; CHECK-NEXT: ret i1 true
define i1 @exists() {
  %r = icmp ne ptr @first, null
  ret i1 %r
}

; CHECK-LABEL: @may_be_missing(
; CHECK-NEXT: %r = icmp
define i1 @may_be_missing() {
  %r = icmp ne ptr @optional, null
  ret i1 %r
}

; CHECK-LABEL: @slot_and_global(
; CHECK: ret i1 false
define i1 @slot_and_global() {
  %slot = alloca i32
  %r = icmp eq ptr %slot, @first
  ret i1 %r
}

; CHECK-LABEL: @slot_may_be_null(
; CHECK: ret i1 %r
define i1 @slot_may_be_null() null_pointer_is_valid {
  %slot = alloca i32
  %r = icmp eq ptr %slot, null
  ret i1 %r
}

; CHECK-LABEL: @round_trip_may_change_the_object(
; CHECK: ret ptr %r
define ptr @round_trip_may_change_the_object(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %r = inttoptr i64 %i to ptr
  ret ptr %r
}
