; The parameters and global flags of `gvn`, and its remarks.
; DEFINE: %{show} = hone -print-pipeline-passes

; RUN: %{show} -passes=gvn | FileCheck %s --check-prefix=DEFAULT
; RUN: %{show} -enable-pre=false -enable-gvn-memdep -passes='gvn<pre;memoryssa>' | FileCheck %s --check-prefix=DEFAULT
; DEFAULT: gvn<pre;load-pre;load-in-loop-pre;no-split-backedge-load-pre;no-memdep;memoryssa;single-trips>

; RUN: %{show} -passes='gvn<no-pre;no-load-pre;no-load-in-loop-pre;split-backedge-load-pre;memdep>' \
; RUN:   | FileCheck %s --check-prefix=OPPOSITE
; RUN: %{show} -passes=gvn -enable-pre=false -enable-load-pre=false -enable-load-in-loop-pre=false \
; RUN:   -enable-split-backedge-in-load-pre -enable-gvn-memdep | FileCheck %s --check-prefix=OPPOSITE
; OPPOSITE: gvn<no-pre;no-load-pre;no-load-in-loop-pre;split-backedge-load-pre;memdep;no-memoryssa;single-trips>

; RUN: hone -S -passes='gvn<memoryssa>' %s | FileCheck %s --check-prefix=GONE
; RUN: hone -S -passes='gvn<memdep>' %s | FileCheck %s --check-prefix=GONE
; GONE: ret i32 0
; RUN: hone -S -passes='gvn<no-memdep;no-memoryssa>' %s | FileCheck %s --check-prefix=KEPT
; RUN: hone -S -passes=gvn -enable-gvn-memoryssa=false %s | FileCheck %s --check-prefix=KEPT
; KEPT: sub i32 %a, %b

; RUN: hone -disable-output -passes=gvn -pass-remarks=gvn %s 2>&1 | FileCheck %s --check-prefix=REMARK
; REMARK: load of type i32 eliminated
; REMARK: mul of type i32 eliminated

define i32 @twice(ptr %p) {
  %a = load i32, ptr %p
  %b = load i32, ptr %p
  %gap = sub i32 %a, %b
  ret i32 %gap
}

define i32 @product_twice(i32 %x, i32 %y) {
  %first = mul i32 %x, %y
  %second = mul i32 %y, %x
  %sum = add i32 %first, %second
  ret i32 %sum
}
