#include "target/addressing.h"

#include "llvm/Support/MathExtras.h"

namespace hone {

Addressing::Addressing(const Module &module)
    : family(module.triple.isX86()       ? Family::X86
             : module.triple.isAArch64() ? Family::AArch64
             : module.isGpu()            ? Family::Gpu
                                         : Family::Other) {}

bool Addressing::folds(AddressMode mode, uint64_t size) const {
  auto [scale, offset] = mode;
  switch (family) {
  case Family::X86:
    return (scale == 0 || addsScaled(scale)) && llvm::isInt<32>(offset);
  case Family::AArch64: {
    bool isRegisterSize = llvm::isPowerOf2_64(size) && size <= 16;
    if (scale != 0)
      return offset == 0 && (scale == 1 || (isRegisterSize && static_cast<uint64_t>(scale) == size));
    return llvm::isInt<9>(offset) ||
           (isRegisterSize && offset % size == 0 && llvm::isUInt<12>(offset / size));
  }
  case Family::Gpu:
    return scale == 0 && llvm::isInt<32>(offset);
  case Family::Other:
    break;
  }
  return scale == 0 && llvm::isInt<12>(offset);
}

bool Addressing::addsScaled(int64_t scale) const {
  if (family == Family::X86)
    return scale == 1 || scale == 2 || scale == 4 || scale == 8;
  uint64_t size = scale < 0 ? -static_cast<uint64_t>(scale) : scale;
  return family == Family::AArch64 ? llvm::isPowerOf2_64(size) : size == 1;
}

} // namespace hone
