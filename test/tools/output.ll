; RUN: rm -rf %t && mkdir -p %t/100%% && cd %t/100%%
; RUN: hone -S %s > ../expected

; An error leaves the old file, and nothing else: here bad input, and then a write that runs out of room.
; RUN: echo old > out.ll
; RUN: echo junk | not hone -S -o out.ll
; RUN: not sh -c 'ulimit -f 0 && exec hone -S %s -o out.ll' 2>&1 | FileCheck %s --check-prefix=TOO-LARGE
; TOO-LARGE: error: cannot write 'out.ll': File too large
; RUN: grep -x old out.ll && ls -A | count 1

; A full disk.
; RUN: not hone %s -o /dev/full 2> ../errors
; RUN: not hone -S %s 2>> ../errors > /dev/full
; RUN: not hone -help 2>> ../errors > /dev/full
; RUN: not hone %s -o out.ll -O2 -report=/dev/full 2>> ../errors
; RUN: grep -x 'hone: error: cannot write .*: No space left on device' ../errors | count 4
; RUN: grep -x old out.ll && ls -A | count 1

; What would go to a closed standard error does not end up in the output.
; RUN: sh -c 'hone -S %s -o ../closed.ll -time-passes -passes=print 2>&-' && cmp ../closed.ll ../expected

; Links and permissions stay.
; RUN: chmod 640 out.ll && ln -s out.ll link.ll && ln -s new.ll dangling.ll
; RUN: hone -S %s -o link.ll && test -L link.ll && cmp out.ll ../expected
; RUN: ls -l out.ll | grep '^-rw-r-----'
; RUN: hone -S %s -o dangling.ll && test -L dangling.ll && cmp new.ll ../expected

; The output may be the input.
; RUN: hone out.ll -o out.ll && llvm-dis < out.ll | grep 'define void @f'

; A pipe, and a file that is already open, are written and not replaced.
; RUN: mkfifo pipe && sh -c 'hone -S %s -o pipe & cmp pipe ../expected' && test -p pipe
; RUN: sh -c 'echo first && hone -S %s -o /dev/stdout' > log && sed 1d log | cmp - ../expected

; RUN: not hone %s -o nowhere/out.bc 2> ../errors
; RUN: not hone %s -o . 2>> ../errors
; RUN: %python -c 'import pty, subprocess, sys; assert subprocess.run(sys.argv[1:], stdout=pty.openpty()[1]).returncode == 1' \
; RUN:   hone %s 2>> ../errors
; RUN: FileCheck %s < ../errors
; CHECK:      error: cannot write 'nowhere/out.bc': No such file or directory
; CHECK-NEXT: error: cannot write '.': Is a directory
; CHECK-NEXT: error: bitcode would garble the terminal; use -S for text, or -o FILE

define void @f() {
  ret void
}
