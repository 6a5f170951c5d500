// Coroutines are lowered at every level, so that llc can compile them.
// RUN: clang++ -std=c++20 -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: hone -O2 %t.bc | llc -relocation-model=pic -filetype=obj -o %t.o
// RUN: clang++ %t.o -o %t && %t | FileCheck %s
// RUN: clang++ -std=c++20 -g -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: hone -O0 %t.bc | llc -relocation-model=pic -filetype=obj -o %t.o
// RUN: clang++ %t.o -o %t && %t | FileCheck %s
// CHECK: 0 1 4 9 16 done

// Without a pipeline they are copied like everything else.
// RUN: hone -S %t.bc | grep presplitcoroutine

#include <coroutine>
#include <cstdio>

struct Generator {
  struct promise_type {
    int current = 0;
    Generator get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int value) {
      current = value;
      return {};
    }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

static Generator squares(int count) {
  for (int i = 0; i < count; ++i)
    co_yield i *i;
}

int main() {
  auto handle = squares(5).handle;
  for (handle.resume(); !handle.done(); handle.resume())
    std::printf("%d ", handle.promise().current);
  handle.destroy();
  std::puts("done");
}
