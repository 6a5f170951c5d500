// Stores to neighbouring addresses and long sums become vectors, where that is safe and pays.
// RUN: clang --target=x86_64-linux-gnu -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: hone -passes='sroa,walk,slp-vectorizer' -verify-each -S %t.bc | FileCheck %s

void work(void);

// CHECK-LABEL: @commuted(
// CHECK-NOT: insertelement
// CHECK-COUNT-2: load <2 x double>
// CHECK-NEXT: fmul <2 x double>
// CHECK: store <2 x double>
// CHECK-NEXT: ret
void commuted(double *restrict a, double *b, double *c) {
  a[0] = b[0] * c[0];
  a[1] = c[1] * b[1];
}

// CHECK-LABEL: @in_place_with_splat(
// CHECK: shufflevector <4 x float> {{.*}} zeroinitializer
// CHECK: store <4 x float>
void in_place_with_splat(float *a, float x) { a[0] *= x, a[1] *= x, a[2] *= x, a[3] *= x; }

// CHECK-LABEL: @permuted(
// CHECK: shufflevector <4 x i32> {{.*}} <i32 1, i32 0, i32 3, i32 2>
void permuted(int *restrict a, int *b) { a[0] = b[1], a[1] = b[0], a[2] = b[3], a[3] = b[2]; }

// CHECK-LABEL: @alternating(
// CHECK: shufflevector <4 x float> {{.*}} <i32 0, i32 5, i32 2, i32 7>
void alternating(float *restrict a, float *b) { a[0] += b[0], a[1] -= b[1], a[2] += b[2], a[3] -= b[3]; }

// One lane may wrap, so the vector may.
// CHECK-LABEL: @flags(
// CHECK: = add <4 x i32>
void flags(int *a) { a[0] += 1, a[1] += 2, a[2] += 3u, a[3] += 4; }

// CHECK-LABEL: @used_later(
// CHECK: [[LANE:%.*]] = extractelement <2 x double> {{.*}}, i64 1
// CHECK: ret double [[LANE]]
double used_later(double *restrict a, double *b) {
  a[0] /= b[0];
  return a[1] /= b[1];
}

// The first store to `a` cannot pass that to `b`, until that has moved itself.
// CHECK-LABEL: @in_each_others_way(
// CHECK-COUNT-2: store <2 x double>
struct pair { double x, y; };
void in_each_others_way(struct pair *a, struct pair *b) { a->x /= 3, b->x /= 5, a->y /= 3, b->y /= 5; }

// CHECK-LABEL: @may_overlap(
// CHECK-NOT: x double>
void may_overlap(double *a, double *b) { a[0] += b[0], a[1] += b[1]; }

// CHECK-LABEL: @overwritten_between_loads(
// CHECK-NOT: load <
void overwritten_between_loads(double *restrict a, double *b, double *c) {
  double first = b[0];
  *c = 0;
  double second = b[1];
  a[0] = first / 3, a[1] = second / 3;
}

// CHECK-LABEL: @call_between_stores(
// CHECK-NOT: x double>
void call_between_stores(double *restrict a, double *restrict b) {
  a[0] = b[0] + 1;
  work();
  a[1] = b[1] + 1;
}

// CHECK-LABEL: @packing_costs_more(
// CHECK-NOT: x i64>
void packing_costs_more(long *a, long w, long x, long y, long z) { a[0] = w + x, a[1] = y + z; }

// CHECK-LABEL: @sum(
// CHECK: load <8 x i32>
// CHECK: [[SUM:%.*]] = call i32 @llvm.vector.reduce.add.v8i32
// CHECK-NEXT: = add i32 [[SUM]], %1
int sum(int *a, int x) { return x + a[0] + a[1] + a[2] + a[3] + a[4] + a[5] + a[6] + a[7]; }

// CHECK-LABEL: @strict_sum(
// CHECK-NOT: x float>
float strict_sum(float *a) { return a[0] + a[1] + a[2] + a[3] + a[4] + a[5] + a[6] + a[7]; }
