// No thread starts at -j 1, or for a tiny module. This library says when one is asked for.
// RUN: clang -shared -fPIC %s -o %t.so
// RUN: %python %S/Inputs/call_graph.py 700 > %t.large.ll
// RUN: %python %S/Inputs/call_graph.py 10 > %t.tiny.ll
// RUN: env LD_PRELOAD=%t.so hone -O2 -j 1 -disable-output %t.large.ll | count 0
// RUN: env LD_PRELOAD=%t.so hone -O2 -j 8 -disable-output %t.tiny.ll | count 0
// RUN: env LD_PRELOAD=%t.so hone -O2 -j 8 -disable-output %t.large.ll | grep thread

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *data) {
  puts("thread");
  fflush(stdout);
  _exit(0);
}
