; A pointer whose address is zero can still belong to an object, so it is not replaced by null where it is
; offset and read.
; RUN: hone -S -passes=gvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; RUN: hone -S -passes=newgvn %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %t.ll
; CHECK-LABEL: define {{.*}}@read_at(
; CHECK-NOT: getelementptr {{.*}}ptr null
; CHECK-LABEL: define {{.*}}@main(

@cell = global i32 41

define i32 @read_at(ptr %base, i64 %offset) noinline {
entry:
  %absolute = icmp eq ptr %base, null
  br i1 %absolute, label %read, label %refuse
read:
  %p = getelementptr i8, ptr %base, i64 %offset
  %v = load i32, ptr %p
  ret i32 %v
refuse:
  ret i32 -1
}

define i32 @round_trip(ptr %object) noinline {
  %address = ptrtoint ptr %object to i64
  %back = sub i64 0, %address
  %base = getelementptr i8, ptr %object, i64 %back
  %v = call i32 @read_at(ptr %base, i64 %address)
  ret i32 %v
}

@in0 = global ptr @cell

define i32 @main() {
  %x0 = load volatile ptr, ptr @in0
  %r0 = call i32 @round_trip(ptr %x0)
  %bad0 = icmp ne i32 %r0, 41
  %status = zext i1 %bad0 to i32
  ret i32 %status
}
