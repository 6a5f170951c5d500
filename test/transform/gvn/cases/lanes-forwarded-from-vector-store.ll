; Scalar loads from the lanes of a stored vector are forwarded from that vector.
; RUN: hone -S -passes=gvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; RUN: hone -S -passes=newgvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; CHECK-LABEL: define {{.*}}@cross(
; CHECK-NOT: load
; CHECK-LABEL: define {{.*}}@main(

@staging = global <4 x i32> zeroinitializer

define i32 @cross(ptr %buffer, <4 x i32> noundef %v) noinline {
  store <4 x i32> %v, ptr %buffer
  %p1 = getelementptr i32, ptr %buffer, i64 1
  %p3 = getelementptr i32, ptr %buffer, i64 3
  %y = load i32, ptr %p1
  %w = load i32, ptr %p3
  %gap = sub i32 %w, %y
  ret i32 %gap
}

define i32 @probe(i32 %x) noinline {
  %v = insertelement <4 x i32> <i32 1, i32 2, i32 3, i32 4>, i32 %x, i64 3
  %gap = call i32 @cross(ptr @staging, <4 x i32> %v)
  ret i32 %gap
}

@in0 = global i32 50

define i32 @main() {
  %x0 = load volatile i32, ptr @in0
  %r0 = call i32 @probe(i32 %x0)
  %bad0 = icmp ne i32 %r0, 48
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
