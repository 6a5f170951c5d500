; Vectors fold lane by lane, and elements are found where they were put.
; RUN: hone -passes=instsimplify -verify-each -S %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

; CHECK-LABEL: @lanes(
; CHECK-NEXT: ret <3 x i8> <i8 2, i8 poison, i8 poison>
define <3 x i8> @lanes() {
  %r = add nsw <3 x i8> <i8 1, i8 127, i8 poison>, splat (i8 1)
  ret <3 x i8> %r
}

; CHECK-LABEL: @lanes_of_select(
; CHECK-NEXT: ret <2 x i8> <i8 1, i8 4>
define <2 x i8> @lanes_of_select() {
  %r = select <2 x i1> <i1 true, i1 false>, <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>
  ret <2 x i8> %r
}

; CHECK-LABEL: @shuffled(
; CHECK-NEXT: ret <3 x i8> <i8 4, i8 poison, i8 1>
define <3 x i8> @shuffled() {
  %r = shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <3 x i32> <i32 3, i32 poison, i32 0>
  ret <3 x i8> %r
}

; CHECK-LABEL: @lane_of_splat(
; CHECK-NEXT: ret i8 %x
define i8 @lane_of_splat(i8 %x) {
  %one = insertelement <4 x i8> poison, i8 %x, i64 0
  %all = shufflevector <4 x i8> %one, <4 x i8> poison, <4 x i32> zeroinitializer
  %r = extractelement <4 x i8> %all, i64 3
  ret i8 %r
}

; CHECK-LABEL: @unknown_lane_may_overwrite(
; CHECK: ret i8 %r
define i8 @unknown_lane_may_overwrite(<2 x i8> %v, i8 %x, i64 %i) {
  %a = insertelement <2 x i8> %v, i8 %x, i64 0
  %b = insertelement <2 x i8> %a, i8 7, i64 %i
  %r = extractelement <2 x i8> %b, i64 0
  ret i8 %r
}

; CHECK-LABEL: @put_together_again(
; CHECK-NEXT: ret { i8, ptr } %s
define {i8, ptr} @put_together_again({i8, ptr} %s) {
  %a = extractvalue {i8, ptr} %s, 0
  %b = extractvalue {i8, ptr} %s, 1
  %t = insertvalue {i8, ptr} poison, i8 %a, 0
  %r = insertvalue {i8, ptr} %t, ptr %b, 1
  ret {i8, ptr} %r
}

; CHECK-LABEL: @undef_is_not_poison(
; CHECK-NEXT: %r = insertvalue
define {i8, i8} @undef_is_not_poison({i8, i8} %s) {
  %r = insertvalue {i8, i8} %s, i8 undef, 0
  ret {i8, i8} %r
}

; CHECK-LABEL: @phi_of_undef_is_not_poison(
; CHECK: ret i8 %r
define i8 @phi_of_undef_is_not_poison(i1 %c, i8 %x) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %r = phi i8 [ undef, %entry ], [ %x, %side ]
  ret i8 %r
}
