// The forms that the loop vectorizer gives to accesses, phis and branches.
// RUN: clang --target=x86_64-linux-gnu -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: hone -passes='sroa,walk,simplifycfg,loop(loop-rotate,licm),walk,simplifycfg,loop-vectorize<width=4;interleave=1>' \
// RUN:   -verify-each -S %t.bc | FileCheck %s

typedef unsigned char u8;

// CHECK-LABEL: @contiguous(
// CHECK-NOT: ptrtoint
// CHECK: load <4 x i32>, ptr {{.*}}, align 4
// CHECK: add nsw <4 x i32>
// CHECK: store <4 x i32>
// CHECK: store i32
void contiguous(int *restrict a, int *b, long n) {
  for (long i = 0; i < n; i++)
    a[i] = b[i] + 1;
}

// CHECK-LABEL: @reversed(
// CHECK: shufflevector <4 x i32> {{.*}} <i32 3, i32 2, i32 1, i32 0>
void reversed(int *restrict a, int *b, long n) {
  for (long i = 0; i < n; i++)
    a[i] = b[n - i];
}

// CHECK-LABEL: @reversed_in_place(
// CHECK: [[LOADED:%.*]] = load <4 x i32>
// CHECK: [[SUM:%.*]] = add nsw <4 x i32> [[LOADED]]
// CHECK-NEXT: store <4 x i32> [[SUM]]
void reversed_in_place(int *a, long n) {
  for (long i = n; i > 0; i--)
    a[i] += 3;
}

// CHECK-LABEL: @interleaved(
// CHECK: load <8 x float>
// CHECK-DAG: <i32 0, i32 2, i32 4, i32 6>
// CHECK-DAG: <i32 1, i32 3, i32 5, i32 7>
// CHECK: <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
// CHECK-NEXT: store <8 x float>
void interleaved(float *a, long n) {
  for (long i = 0; i < n; i++) {
    float re = a[2 * i], im = a[2 * i + 1];
    a[2 * i] = re + im;
    a[2 * i + 1] = re - im;
  }
}

// The elements in between are not this loop's to write.
// CHECK-LABEL: @store_with_gaps(
// CHECK-NOT: store <
// CHECK-COUNT-4: extractelement <4 x i32>
// CHECK-NOT: store <
void store_with_gaps(int *restrict a, int *b, long n) {
  for (long i = 0; i < n; i++)
    a[2 * i] = b[i];
}

// CHECK-LABEL: @indexed(
// CHECK-COUNT-4: load float
// CHECK: store <4 x float>
void indexed(float *restrict a, float *table, int *index, long n) {
  for (long i = 0; i < n; i++)
    a[i] = table[index[i]];
}

// A store and a load that move together need only be far enough apart, in one direction.
// CHECK-LABEL: @distance_is_checked(
// CHECK: icmp ult i64 {{.*}}, 15
// CHECK: store <4 x i32>
void distance_is_checked(int *a, int *b, long n) {
  for (long i = 0; i < n; i++)
    a[i] = b[i] + 1;
}

// CHECK-LABEL: @invariant_load(
// CHECK: load i32, ptr %1
// CHECK: phi i64
// CHECK: store <4 x i32>
void invariant_load(int *a, int *factor, long n) {
  for (long i = 0; i < n; i++)
    a[i] *= *factor;
}

// CHECK-LABEL: @distance_two(
// CHECK: store <2 x i32>
void distance_two(int *a, long n) {
  for (long i = 0; i < n; i++)
    a[i + 2] = a[i] + 1;
}

// CHECK-LABEL: @reads_ahead(
// CHECK: store <4 x i32>
void reads_ahead(int *a, long n) {
  for (long i = 0; i < n; i++)
    a[i] = a[i + 1] + 1;
}

// In another order the sum may overflow.
// CHECK-LABEL: @sum(
// CHECK: = add <4 x i32>
// CHECK: @llvm.vector.reduce.add.v4i32
int sum(int *a, long n) {
  int total = 0;
  for (long i = 0; i < n; i++)
    total += a[i];
  return total;
}

// CHECK-LABEL: @regrouped_floats(
// CHECK: call reassoc float @llvm.vector.reduce.fadd.v4f32(float -0.0
float regrouped_floats(float *a, long n) {
#pragma clang fp reassociate(on)
  float total = 0;
  for (long i = 0; i < n; i++)
    total += a[i];
  return total;
}

// CHECK-LABEL: @maximum(
// CHECK: @llvm.vector.reduce.smax.v4i32
int maximum(int *a, long n, int most) {
  for (long i = 0; i < n; i++)
    most = a[i] > most ? a[i] : most;
  return most;
}

// CHECK-LABEL: @any(
// CHECK: freeze <4 x i1>
// CHECK: @llvm.vector.reduce.or.v4i1
int any(int *a, long n, int answer) {
  for (long i = 0; i < n; i++)
    if (a[i] == 7)
      answer = 3;
  return answer;
}

// CHECK-LABEL: @last_match(
// CHECK: @llvm.vector.reduce.umax.v4i64
long last_match(int *a, long n, long position) {
  for (long i = 0; i < n; i++)
    if (a[i] == 7)
      position = i;
  return position;
}

// CHECK-LABEL: @variable_strides(
// CHECK: load <4 x float>
// CHECK: store <4 x float>
void variable_strides(float *restrict a, float *b, long a_stride, long b_stride, long n) {
  for (long i = 0; i < n; i++)
    a[i * a_stride] = b[i * b_stride];
}

// CHECK-LABEL: @alike_members(
// CHECK: [[ALL:%.*]] = load <12 x float>
// CHECK: [[SCALED:%.*]] = fmul <12 x float> [[ALL]], <float 2.0{{.*}}, float 3.0{{.*}}, float 5.0{{.*}}, float 2.0
// CHECK: store <12 x float> [[SCALED]]
void alike_members(struct { float x, y, z; } *a, long n) {
  for (long i = 0; i < n; i++)
    a[i].x *= 2, a[i].y *= 3, a[i].z *= 5;
}

// CHECK-LABEL: @recurrence(
// CHECK: shufflevector <4 x i32> {{.*}} <i32 3, i32 4, i32 5, i32 6>
void recurrence(int *a, long n, int previous) {
  for (long i = 0; i < n; i++) {
    int current = a[i];
    a[i] = current - previous;
    previous = current;
  }
}

// CHECK-LABEL: @narrowed(
// CHECK-NOT: x i32>
// CHECK: lshr <4 x i16>
// CHECK-NOT: x i32>
// CHECK: store <4 x i8>
void narrowed(u8 *restrict a, u8 *b, u8 *c, long n) {
  for (long i = 0; i < n; i++)
    a[i] = (b[i] + c[i] + 1) / 2;
}

// CHECK-LABEL: @guarded_division(
// CHECK: [[DIVISOR:%.*]] = select <4 x i1> {{.*}}, <4 x i32> splat (i32 1)
// CHECK: sdiv <4 x i32> splat (i32 100), [[DIVISOR]]
void guarded_division(int *a, long n) {
  for (long i = 0; i < n; i++)
    a[i] = a[i] ? 100 / a[i] : 0;
}

int table[64];

// CHECK-LABEL: @conditional_load_in_bounds(
// CHECK-COUNT-2: load <4 x i32>
void conditional_load_in_bounds(int *restrict a) {
  for (long i = 0; i < 64; i++)
    a[i] = a[i] ? table[i] : 0;
}

// CHECK-LABEL: @conditional_load_out_of_bounds(
// CHECK-NOT: x i32>
void conditional_load_out_of_bounds(int *restrict a) {
  for (long i = 0; i < 65; i++)
    a[i] = a[i] ? table[i] : 0;
}

// CHECK-LABEL: @conditional_store(
// CHECK-NOT: x i32>
void conditional_store(int *a, long n) {
  for (long i = 0; i < n; i++)
    if (a[i] < 0)
      a[i] = 0;
}

// CHECK-LABEL: @masked_store(
// CHECK: call void @llvm.masked.store.v4i32
__attribute__((target("avx2"))) void masked_store(int *a, long n) {
  for (long i = 0; i < n; i++)
    if (a[i] < 0)
      a[i] = 0;
}

// CHECK-LABEL: @index_may_wrap(
// CHECK: icmp ult i64 {{.*}}, -4294967296
// CHECK: load <4 x i32>
void index_may_wrap(int *restrict a, int *b, unsigned offset, unsigned n) {
  for (unsigned i = 0; i < n; i++)
    a[i] = b[i + offset];
}

// The load's last element is followed by one that only a complete further iteration makes valid.
// CHECK-LABEL: @gap_before_early_exit(
// CHECK: @llvm.usub.sat.i64({{.*}}, i64 1)
// CHECK: load <8 x i32>
int gap_before_early_exit(int *restrict a, int *b, unsigned long n, unsigned long length) {
  for (unsigned long i = 0; i < n; i++) {
    a[i] = 0;
    if (i >= length)
      return 1;
    a[i] += b[2 * i];
  }
  return 0;
}

// CHECK: !"llvm.loop.isvectorized"
