; Below the depth at which rounds end, the innermost loops still get theirs.
; RUN: hone -passes='loop(licm)' -verify-each -S %s | FileCheck %s

; The product leaves the four levels that lie too deep, and then the twelve around them.
; CHECK-LABEL: entry:
; CHECK-NEXT: %product = mul i32 %x, %x
define void @nest(ptr %p, i32 %x, i1 %again) {
entry:
  br label %h1
h1:
  br label %h2
h2:
  br label %h3
h3:
  br label %h4
h4:
  br label %h5
h5:
  br label %h6
h6:
  br label %h7
h7:
  br label %h8
h8:
  br label %h9
h9:
  br label %h10
h10:
  br label %h11
h11:
  br label %h12
h12:
  br label %h13
h13:
  br label %h14
h14:
  br label %h15
h15:
  br label %h16
h16:
  %product = mul i32 %x, %x
  store volatile i32 %product, ptr %p
  br i1 %again, label %h16, label %l15
l15:
  br i1 %again, label %h15, label %l14
l14:
  br i1 %again, label %h14, label %l13
l13:
  br i1 %again, label %h13, label %l12
l12:
  br i1 %again, label %h12, label %l11
l11:
  br i1 %again, label %h11, label %l10
l10:
  br i1 %again, label %h10, label %l9
l9:
  br i1 %again, label %h9, label %l8
l8:
  br i1 %again, label %h8, label %l7
l7:
  br i1 %again, label %h7, label %l6
l6:
  br i1 %again, label %h6, label %l5
l5:
  br i1 %again, label %h5, label %l4
l4:
  br i1 %again, label %h4, label %l3
l3:
  br i1 %again, label %h3, label %l2
l2:
  br i1 %again, label %h2, label %l1
l1:
  br i1 %again, label %h1, label %l0
l0:
  ret void
}
