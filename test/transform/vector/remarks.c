// Each loop that stays scalar says why, and pragmas overrule the cost model.
// RUN: clang --target=x86_64-linux-gnu -O2 -gline-tables-only -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: hone -passes='sroa,walk,simplifycfg,loop-rotate,walk,simplifycfg,loop-vectorize,loop-vectorize<width=1>' \
// RUN:   -pass-remarks=loop-vectorize -pass-remarks-missed=loop-vectorize %t.bc -o %t.out 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:

void work(void);
#define LOOP for (long i = 0; i < n; i++)

// CHECK: remark: {{.*}}remarks.c:[[@LINE+1]]:{{.*}} loop not vectorized: it has a call
void call(long n) { LOOP work(); }

// CHECK: remark: {{.*}} it has a volatile or atomic access
void ordered(volatile int *a, long n) { LOOP a[i] = 0; }

// CHECK: remark: {{.*}} the number of iterations is not known
void search(int *a) { while (*a) *a++ = 0; }

// CHECK: remark: {{.*}} fast-math flags do not allow regrouping
float strict_sum(float *a, long n, float total) { LOOP total += a[i]; return total; }

// CHECK: remark: {{.*}} a value depends on its own value
int hash(int *a, long n, int h) { LOOP h = h * 31 + a[i]; return h; }

// CHECK: remark: {{.*}} it stores the partial results of a reduction
void prefix_sums(int *a, long n, int total) { LOOP a[i] = total += a[i]; }

// CHECK: remark: {{.*}} an iteration depends on the one before, through memory
void chain(int *a, long n) { LOOP a[i + 1] = a[i] * 3; }

// CHECK: remark: {{.*}} an address cannot be predicted
void histogram(int *bins, unsigned char *a, long n) { LOOP bins[a[i]]++; }

// CHECK: remark: {{.*}} vectors would not be faster
void divide(long *a, long d, long n) { LOOP a[i] /= d; }

// CHECK: remark: {{.*}} vectorized loop (vectorization width: 2, interleaved count: 1)
void enabled(long *a, long d, long n) {
#pragma clang loop vectorize(enable)
  LOOP a[i] /= d;
}

// CHECK: remark: {{.*}} vectorized loop (vectorization width: 8, interleaved count: 4)
void shaped(int *a, long n) {
#pragma clang loop vectorize_width(8) interleave_count(4)
  LOOP a[i]++;
}

void disabled(int *a, long n) {
#pragma clang loop vectorize(disable)
  LOOP a[i]++;
}
