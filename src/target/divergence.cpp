#include "target/divergence.h"

#include "ir/effects.h"
#include "target/address_spaces.h"

namespace hone {

namespace {

// clang-format off
/// What describes the launch or the block, and what gathers one value from a wavefront.
constexpr StringRef UniformIntrinsics[] = {
    "nvvm.read.ptx.sreg.ctaid", "nvvm.read.ptx.sreg.nctaid", "nvvm.read.ptx.sreg.ntid",
    "nvvm.read.ptx.sreg.cluster", "nvvm.read.ptx.sreg.clusterid", "nvvm.read.ptx.sreg.nclusterid",
    "nvvm.read.ptx.sreg.gridid", "nvvm.read.ptx.sreg.warpsize",
    "amdgcn.workgroup.id", "amdgcn.dispatch.id", "amdgcn.dispatch.ptr", "amdgcn.implicitarg.ptr",
    "amdgcn.kernarg.segment.ptr", "amdgcn.queue.ptr", "amdgcn.wavefrontsize",
    "amdgcn.readfirstlane", "amdgcn.readlane", "amdgcn.ballot", "amdgcn.icmp", "amdgcn.fcmp"};

/// Arithmetic within one thread. Attributes do not tell it from what reads the lane's number.
constexpr StringRef ArithmeticIntrinsics[] = {
    "nvvm.add", "nvvm.mul", "nvvm.fma", "nvvm.div", "nvvm.rcp", "nvvm.sqrt", "nvvm.rsqrt", "nvvm.ex2",
    "nvvm.lg2", "nvvm.sin", "nvvm.cos", "nvvm.fabs", "nvvm.fmin", "nvvm.fmax", "nvvm.saturate", "nvvm.f2i",
    "nvvm.d2i", "amdgcn.rcp", "amdgcn.rsq", "amdgcn.sqrt", "amdgcn.exp2", "amdgcn.log", "amdgcn.sin",
    "amdgcn.cos", "amdgcn.fract", "amdgcn.fmed3", "amdgcn.class",
    "sin", "cos", "exp", "exp2", "log", "log2", "pow", "powi", "ldexp", "frexp", "canonicalize", "is.fpclass",
    "fptosi.sat", "fptoui.sat", "ptrmask", "vector.reduce"};
// clang-format on

/// Whether the name is one of `families`, perhaps with more after a dot.
bool belongsTo(StringRef name, ArrayRef<StringRef> families) {
  return llvm::any_of(families, [&](StringRef family) {
    return name.starts_with(family) && (name.size() == family.size() || name[family.size()] == '.');
  });
}

Divergence divergenceOfCall(const Function &fn, Value call) {
  const Global &callee = fn.module().globals[fn.directCallee(call)];
  if (StringRef name = callee.name; callee.isIntrinsic && name.consume_front("llvm.")) {
    if (belongsTo(name, UniformIntrinsics))
      return Divergence::Never;
    if (belongsTo(name, ArithmeticIntrinsics))
      return Divergence::ByOperands;
  }
  return callAttrs(fn, call).has(Attr::NoDivergenceSource) ? Divergence::ByOperands : Divergence::Always;
}

} // namespace

Divergence divergenceOf(const Function &fn, Value v) {
  auto memoryOfOperand = [&] { return gpuMemoryOf(fn.module(), fn.type(fn.operand(v, 0))); };
  switch (fn.op(v)) {
  case Op::Argument:
    return fn.global().isKernel ? Divergence::Never : Divergence::Always;
  case Op::Call:
    return divergenceOfCall(fn, v);
  case Op::Load: {
    GpuMemory memory = memoryOfOperand();
    bool isCommon = memory != GpuMemory::Generic && memory != GpuMemory::Private;
    return isCommon && fn.access(v).isSimple() ? Divergence::ByOperands : Divergence::Always;
  }
  case Op::AddrSpaceCast: // A generic address of private memory may hold the lane's number.
    return memoryOfOperand() == GpuMemory::Private ? Divergence::Always : Divergence::ByOperands;
  case Op::Phi:
  case Op::Jump:
  case Op::Branch:
  case Op::Switch:
  case Op::IndirectBr:
    return Divergence::ByOperands;
  default:
    return isPure(fn.op(v)) ? Divergence::ByOperands : Divergence::Always;
  }
}

} // namespace hone
