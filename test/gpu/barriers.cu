// No -O level moves memory across a barrier, or changes which threads reach a convergent operation together.
// RUN: clang++ -x cuda --offload-device-only -nogpuinc -nogpulib --offload-arch=sm_90 --cuda-feature=+ptx80 -O2 \
// RUN:   -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: hone -O2 -verify-each -S %t.bc | FileCheck %s --implicit-check-not='call {{.*}}@llvm.nvvm.{{bar|vote}}'
// RUN: hone -O3 -verify-each -S %t.bc | FileCheck %s --implicit-check-not='call {{.*}}@llvm.nvvm.{{bar|vote}}'

#define KERNEL extern "C" __attribute__((global)) void
#define DEVICE __attribute__((device))
#define SHARED __attribute__((shared))
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#define ROLLED _Pragma("nounroll")

// CHECK-LABEL: @store_is_not_forwarded_or_dead(
// CHECK: store i32 1, ptr addrspace(3)
// CHECK: call {{.*}}barrier
// CHECK: call {{.*}}barrier
// CHECK: load i32, ptr addrspace(3)
KERNEL store_is_not_forwarded_or_dead(int *out) {
  SHARED int cell;
  cell = 1;
  __syncthreads();
  __syncthreads();
  *out = cell;
  cell = 2;
}

DEVICE inline void exchange(int *__restrict cells, int *__restrict out) {
  cells[THREAD] = 1;
  __syncthreads();
  cells[THREAD ^ 1] += 5;
  __syncthreads();
  *out = cells[THREAD];
}

// The scopes that inlining makes for __restrict do not hold for barriers.
// CHECK-LABEL: @inlined_restrict(
// CHECK: store i32 1, ptr addrspace(3)
// CHECK: call {{.*}}barrier{{[^!]*$}}
// CHECK: call {{.*}}barrier{{[^!]*$}}
// CHECK: load i32, ptr addrspace(3)
KERNEL inlined_restrict(int *out) {
  SHARED int cells[64];
  exchange(cells, out);
}

// CHECK-LABEL: @nothing_is_promoted(
// CHECK: phi
// CHECK: load i32, ptr addrspace(1)
// CHECK: store i32
// CHECK: call {{.*}}barrier
// CHECK: br i1
KERNEL nothing_is_promoted(int *__restrict cells, int n) {
  ROLLED for (int i = 0; i < n; ++i) {
    cells[THREAD] += i;
    __syncthreads();
  }
}

// Threading the second test would give each arm a barrier of its own.
// CHECK-LABEL: @repeated_test(
// CHECK: call {{.*}}barrier
KERNEL repeated_test(volatile int *out) {
  int kind = 0;
  if (THREAD < 7) {
    *out = 1;
    kind = 1;
  }
  __syncthreads();
  if (kind)
    *out = 2;
}

// CHECK-LABEL: @vote_on_both_arms(
// CHECK-COUNT-2: call {{.*}}vote
KERNEL vote_on_both_arms(int *out, bool opinion) {
  if (THREAD < 7)
    out[0] = __nvvm_vote_ballot(opinion);
  else
    out[1] = __nvvm_vote_ballot(opinion);
}

// CHECK-LABEL: @vote_used_on_one_arm(
// CHECK-NOT: br
// CHECK: call {{.*}}vote
KERNEL vote_used_on_one_arm(int *out, bool opinion) {
  int votes = __nvvm_vote_ballot(opinion);
  if (THREAD < 7)
    *out = votes;
}

// Not unswitched, since other warps may disagree, and not unrolled with a remainder.
// CHECK-LABEL: @barrier_in_loop(
// CHECK: call {{.*}}barrier
KERNEL barrier_in_loop(volatile int *out, int n, bool flag) {
  for (int i = 0; i < n; ++i) {
    if (flag)
      *out = i;
    __syncthreads();
  }
}

// Not copied by rotation.
// CHECK-LABEL: @vote_in_header(
// CHECK: call {{.*}}vote
KERNEL vote_in_header(volatile int *out) {
  for (int i = 0; __nvvm_vote_any(i < THREAD); ++i)
    *out = i;
}

// CHECK-LABEL: @unrolled_fully(
// CHECK-COUNT-3: call {{.*}}barrier
KERNEL unrolled_fully(volatile int *out) {
  for (int i = 0; i < 3; ++i) {
    *out = i;
    __syncthreads();
  }
}
