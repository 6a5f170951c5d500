// Functions with funclets are left as they are. What they call is optimized, but keeps the arguments, the
// calling convention and the variables that they rely on.
// DEFINE: %{check} = -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc && \
// DEFINE:   hone -O2 -verify-each %t.bc -o %t.out.bc && llc %t.out.bc -o /dev/null && \
// DEFINE:   llvm-diff %t.bc %t.out.bc catches guards && llvm-dis < %t.out.bc | FileCheck %s
// RUN: clang++ --target=x86_64-pc-windows-msvc %{check}
// RUN: clang++ --target=i686-pc-windows-msvc %{check}
// RUN: clang++ --target=aarch64-pc-windows-msvc %{check}

extern "C" {
void work(int);

// CHECK-DAG: @count = internal {{.*}}global i32 0
static int count;

// The only call that hone models passes a constant, and no use is made of `unused`.
// CHECK-DAG: define internal {{.*}}twice{{[^(]*}}(i32 {{[^,]*}}, i32 {{.*}})
// CHECK-DAG: shl nsw i32 %{{.*}}, 1
__attribute__((noinline)) static int twice(int x, int unused) { return x + x; }

struct Guard {
  ~Guard() { work(0); }
};

int catches(int x) {
  try {
    Guard guard;
    work(twice(x, 1));
  } catch (int thrown) {
    count = twice(thrown, 2);
  }
  return x;
}

int guards(int *p) {
  int code = 1;
  __try {
    work(*p);
  } __except (code = twice(code, 3)) {
    return code;
  }
  return 0;
}

// CHECK-DAG: call {{.*}}i32 @catches(
// CHECK-DAG: load i32, ptr @count
int plain(int x) { return catches(x) + twice(4, 0) + count; }
}
