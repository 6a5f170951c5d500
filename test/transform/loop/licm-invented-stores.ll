; Promotion stores back what it loaded only where that changes nothing. Elsewhere the exit tests a flag.
; RUN: hone -S -verify-each -passes=licm %s | FileCheck %s

declare void @look(ptr captures(none))

; While the slot is dead, its memory may serve another.
; CHECK-LABEL: @dead_slot(
; CHECK: {{^}}done:
; CHECK-NOT: store
; CHECK: br i1
define void @dead_slot(i1 %alive, i64 %n) {
entry:
  %slot = alloca i64
  br i1 %alive, label %start, label %loop
start:
  call void @llvm.lifetime.start(ptr %slot)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ 0, %start ], [ %next, %latch ]
  br i1 %alive, label %write, label %latch
write:
  %old = load i64, ptr %slot
  %new = add i64 %old, %i
  store i64 %new, ptr %slot
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  call void @look(ptr %slot)
  ret void
}

; CHECK-LABEL: @live_slot(
; CHECK: {{^}}done:
; CHECK-NEXT: store
define void @live_slot(i1 %wanted, i64 %n) {
entry:
  %slot = alloca i64
  call void @llvm.lifetime.start(ptr %slot)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %wanted, label %write, label %latch
write:
  %old = load i64, ptr %slot
  %new = add i64 %old, %i
  store i64 %new, ptr %slot
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  call void @look(ptr %slot)
  ret void
}

; A load would give poison.
; CHECK-LABEL: @write_only(
; CHECK-NOT: load
; CHECK: ret
define void @write_only(ptr noalias writable writeonly align 8 dereferenceable(8) %p, i64 %wanted, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %found = icmp eq i64 %i, %wanted
  br i1 %found, label %write, label %latch
write:
  store i64 %i, ptr %p, align 8
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
