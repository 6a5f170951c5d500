#include "ir/operation.h"

namespace hone {

StringRef spelling(Op op) {
  static constexpr StringRef Names[] = {
#define HONE_OP(name, spelling, traits) spelling,
#include "ir/opcodes.def"
  };
  return Names[static_cast<unsigned>(op)];
}

StringRef spelling(IntPredicate p) {
  static constexpr StringRef Names[] = {"", "eq", "ugt", "uge", "ult", "ule", "ne",
                                        "", "",   "",    "sgt", "sge", "slt", "sle"};
  return Names[static_cast<unsigned>(p)];
}

StringRef spelling(FloatPredicate p) {
  static constexpr StringRef Names[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                        "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};
  return Names[static_cast<unsigned>(p)];
}

} // namespace hone
