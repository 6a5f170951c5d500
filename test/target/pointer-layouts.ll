; Pointers of 32 bits (space 0), with an address narrower than they are (1), and non-integral (2).
; RUN: hone -O2 -verify-each -S %s | FileCheck %s
target datalayout = "e-p:32:32-p1:64:64:64:32-p2:32:32-ni:2-n32"

@text = constant [4 x i8] c"abc\00"

declare i32 @strlen(ptr)
declare i32 @memcmp(ptr, ptr, i64)

; CHECK-LABEL: @offsets_wrap(
; CHECK: ret i8 2
define i8 @offsets_wrap(ptr %p) {
  %half = getelementptr i8, ptr %p, i64 2147483648
  %same = getelementptr i8, ptr %half, i64 2147483648
  store i8 1, ptr %p
  store i8 2, ptr %same
  %last = load i8, ptr %p
  ret i8 %last
}

; With i = 0x55555555, the second address is the first: three is no period of what wraps.
; CHECK-LABEL: @scaled_offsets_wrap(
; CHECK: load i8
define i8 @scaled_offsets_wrap(ptr %p, i32 %i) {
  %other = getelementptr [3 x i8], ptr %p, i32 %i, i32 1
  store i8 1, ptr %p
  store i8 2, ptr %other
  %last = load i8, ptr %p
  ret i8 %last
}

; CHECK-LABEL: @size_is_32_bits(
; CHECK-NEXT: ret i32 3
define i32 @size_is_32_bits() {
  %length = call i32 @strlen(ptr @text)
  ret i32 %length
}

; CHECK-LABEL: @not_the_library_function(
; CHECK-NEXT: call i32 @memcmp
define i32 @not_the_library_function() {
  %order = call i32 @memcmp(ptr @text, ptr @text, i64 3)
  ret i32 %order
}

; CHECK-LABEL: @upper_half_is_lost(
; CHECK-NOT: ret i64 %x
; CHECK: }
define i64 @upper_half_is_lost(i64 %x) {
  %p = inttoptr i64 %x to ptr
  %back = ptrtoint ptr %p to i64
  ret i64 %back
}

; Only addresses are compared, and the bit that is set is no part of the address.
; CHECK-LABEL: @null_address(
; CHECK: icmp eq ptr
define i1 @null_address(i64 %x) {
  %tagged = or i64 %x, 4294967296
  %p = inttoptr i64 %tagged to ptr addrspace(1)
  %null = icmp eq ptr addrspace(1) %p, null
  ret i1 %null
}

; CHECK-LABEL: @all_bits_are_compared(
; CHECK: icmp eq i64
define i1 @all_bits_are_compared(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = ptrtoint ptr addrspace(1) %p to i64
  %b = ptrtoint ptr addrspace(1) %q to i64
  %same = icmp eq i64 %a, %b
  ret i1 %same
}

; CHECK-LABEL: @non_integral_in_memory(
; CHECK-NOT: {{ptrtoint|inttoptr}}
; CHECK: }
define i32 @non_integral_in_memory(ptr addrspace(2) %p, ptr %to) {
  %slot = alloca ptr addrspace(2)
  store ptr addrspace(2) %p, ptr %slot
  %bits = load i32, ptr %slot
  store i32 %bits, ptr %to
  %again = load ptr addrspace(2), ptr %to
  store volatile i8 0, ptr addrspace(2) %again
  ret i32 %bits
}
