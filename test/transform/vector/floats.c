// Floats that count, and the intrinsics that round and choose.
// RUN: clang --target=x86_64-linux-gnu -mavx2 -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: hone -O2 -verify-each -S %t.bc | FileCheck %s
// RUN: clang -O2 -DRUN -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: hone -O2 -force-vector-width=4 %t.bc -o %t.opt.bc
// RUN: lli %t.opt.bc

// CHECK-LABEL: @ramp(
// CHECK: phi <8 x float>
// CHECK: store <8 x float>
__attribute__((noinline)) float ramp(float *a, long n, float x, float step) {
#pragma clang fp reassociate(on)
  for (long i = 0; i < n; i++, x -= step)
    a[i] = x;
  return x;
}

// CHECK-LABEL: @strict_ramp(
// CHECK-NOT: x float>
void strict_ramp(float *a, long n, float x, float step) {
  for (long i = 0; i < n; i++, x += step)
    a[i] = x;
}

// CHECK-LABEL: @alternating(
// CHECK-NOT: x float>
void alternating(float *a, long n, float x, float sum) {
#pragma clang fp reassociate(on)
  for (long i = 0; i < n; i++, x = sum - x)
    a[i] = x;
}

#ifndef RUN
// CHECK-LABEL: @rounding(
// CHECK-DAG: @llvm.trunc.v8f32
// CHECK-DAG: @llvm.round.v8f32
// CHECK-DAG: @llvm.roundeven.v8f32
// CHECK-DAG: @llvm.rint.v8f32
// CHECK-DAG: @llvm.nearbyint.v8f32
void rounding(float *a, long n) {
  for (long i = 0; i < n; i++)
    a[i] = __builtin_truncf(a[i]) + __builtin_roundf(a[i]) + __builtin_roundevenf(a[i]) +
           __builtin_rintf(a[i]) + __builtin_nearbyintf(a[i]);
}

// CHECK-LABEL: @choosing(
// CHECK-DAG: @llvm.minimum.v8f32
// CHECK-DAG: @llvm.maximum.v8f32
// CHECK-DAG: @llvm.minimumnum.v8f32
// CHECK-DAG: @llvm.maximumnum.v8f32
void choosing(float *a, long n, float x) {
  for (long i = 0; i < n; i++)
    a[i] = __builtin_elementwise_minimum(a[i], x) + __builtin_elementwise_maximum(a[i], x) +
           __builtin_fminimum_numf(a[i], x) + __builtin_fmaximum_numf(a[i], x);
}
#else
// With these numbers every order of additions is exact.
int main(void) {
  float a[40];
  for (int n = 0; n < 40; n++) {
    if (ramp(a, n, 3, 0.5f) != 3 - 0.5f * n)
      return 1;
    for (int i = 0; i < n; i++)
      if (a[i] != 3 - 0.5f * i)
        return 2;
    ramp(a, n + 1, 3, __builtin_inff());
    if (a[0] != 3 || a[n] != (n ? -__builtin_inff() : 3))
      return 3;
  }
}
#endif
