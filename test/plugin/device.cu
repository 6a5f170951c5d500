// Device code is optimized by hone, and the passes that the target adds still run.
// RUN: %hone-cxx -x cuda --cuda-device-only --cuda-gpu-arch=sm_80 --cuda-feature=+ptx80 -nogpuinc -nogpulib \
// RUN:   -Wno-unknown-cuda-version -Rpass=inline -S %s -o - 2>%t | FileCheck %s --check-prefix=PTX
// RUN: FileCheck %s --check-prefix=REMARK < %t
// RUN: %hone-cxx -x hip --offload-device-only --offload-arch=gfx90a -nogpuinc -nogpulib \
// RUN:   -Rpass=inline -S %s -o - 2>%t | FileCheck %s --check-prefix=AMD --implicit-check-not=flat_store
// RUN: FileCheck %s --check-prefix=REMARK < %t
// REMARK: inlined into 'kernel' [-Rpass=inline]
// PTX: .entry kernel
// PTX-NOT: call
// PTX: st.global
// AMD: global_store
// AMD: .amdhsa_user_sgpr_dispatch_ptr 0

#ifdef __HIP__
#define THREAD __builtin_amdgcn_workitem_id_x()
#else
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#endif

static __attribute__((device)) void scale(float *cell, float factor) { *cell *= factor; }

extern "C" __attribute__((global)) void kernel(float *data, float factor) { scale(data + THREAD, factor); }
