; RUN: hone -disable-output -passes='print<loops>' %s 2>&1 | FileCheck %s

; CHECK-LABEL: Loops of @nest:
; CHECK-NEXT: depth 1: outer.{{[0-9]+}} again.{{[0-9]+}}<latch><exiting>{{$}}
; CHECK-NEXT: depth 2 in outer.{{[0-9]+}}: inner.{{[0-9]+}}<latch><exiting>{{$}}
; CHECK-NOT: irreducible
define void @nest(i1 %a, i1 %b) {
  br label %outer
outer:
  br label %inner
inner:
  br i1 %a, label %inner, label %again
again:
  br i1 %b, label %outer, label %done
done:
  ret void
}

; CHECK-LABEL: Loops of @two_entries:
; CHECK-NEXT: in irreducible cycles: right.{{[0-9]+}} left.{{[0-9]+}}{{$}}
define void @two_entries(i1 %a, i1 %b) {
  br i1 %a, label %left, label %right
left:
  br label %right
right:
  br i1 %b, label %left, label %done
done:
  ret void
}
