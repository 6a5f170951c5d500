; RUN: hone -passes=inferattrs -S %s | FileCheck %s
target triple = "x86_64-unknown-linux-gnu"

; CHECK:      nofree nounwind willreturn memory(argmem: read)
; CHECK-NEXT: declare i64 @strlen(ptr readonly captures(none))
declare i64 @strlen(ptr)

; CHECK: declare ptr @strchr(ptr readonly captures(ret: address, provenance), i32)
declare ptr @strchr(ptr, i32)

; CHECK:      memory(errnomem: write)
; CHECK-NEXT: declare float @sinf(float)
declare float @sinf(float)

; CHECK: declare noalias ptr @malloc(i64)
declare ptr @malloc(i64)

; CHECK:      ; Function Attrs: mustprogress nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite)
; CHECK-NEXT: declare void @free(ptr allocptr captures(none))
declare void @free(ptr)

; Functions that merely have the name.
; CHECK: declare double @cosf(double){{$}}
; CHECK: declare i32 @memcmp(ptr, ptr, i32){{$}}
; CHECK: declare i32 @printf(ptr){{$}}
; CHECK: declare i32 @strcmp(ptr, ptr) #
; CHECK: define i32 @atoi(ptr %text) {
; CHECK: declare i32 @puts(ptr){{$}}
declare double @cosf(double)
declare i32 @memcmp(ptr, ptr, i32)
declare i32 @printf(ptr)
declare i32 @strcmp(ptr, ptr) nobuiltin
define i32 @atoi(ptr %text) {
  ret i32 0
}
declare i32 @puts(ptr)

define void @distrusts_puts() "no-builtin-puts" {
  ret void
}
