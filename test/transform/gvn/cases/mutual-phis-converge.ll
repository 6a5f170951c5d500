; Numbering reaches a fixed point on phis that feed each other around a two-entry cycle, and keeps unequal
; ones apart.
; RUN: hone -S -passes=gvn %s -o %t.ll
; RUN: lli %t.ll
; RUN: hone -S -passes=newgvn %s -o %t.ll
; RUN: lli %t.ll

define i32 @shuttle(i32 %a, i32 %b, i32 %n, i1 %side) noinline {
entry:
  br i1 %side, label %east, label %west
east:
  %e1 = phi i32 [ %a, %entry ], [ %w2, %west ], [ %e2, %east ]
  %e2 = phi i32 [ %a, %entry ], [ %w1, %west ], [ %e1, %east ]
  %ec = phi i32 [ 0, %entry ], [ %wn, %west ], [ %en, %east ]
  %en = add i32 %ec, 1
  %stay = trunc i32 %en to i1
  br i1 %stay, label %east, label %west
west:
  %w1 = phi i32 [ %a, %entry ], [ %e1, %east ]
  %w2 = phi i32 [ %b, %entry ], [ %e2, %east ]
  %wc = phi i32 [ 0, %entry ], [ %en, %east ]
  %wn = add i32 %wc, 1
  %more = icmp ult i32 %wn, %n
  br i1 %more, label %east, label %exit
exit:
  %gap = sub i32 %w1, %w2
  ret i32 %gap
}

@in0 = global i32 9
@in1 = global i32 2
@in2 = global i32 6
@in3 = global i1 false
@in4 = global i1 true

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %x1 = load volatile i32, ptr @in1
  %x2 = load volatile i32, ptr @in2
  %x3 = load volatile i1, ptr @in3
  %r0 = call i32 @shuttle(i32 %x0, i32 %x1, i32 %x2, i1 %x3)
  %bad0 = icmp ne i32 %r0, -7
  %x4 = load volatile i1, ptr @in4
  %r1 = call i32 @shuttle(i32 %x0, i32 %x1, i32 %x2, i1 %x4)
  %bad1 = icmp ne i32 %r1, 0
  %any1 = or i1 %bad0, %bad1
  %status = zext i1 %any1 to i32
  ret i32 %status
}
