// Who calls each function whose body may be edited: what the passes that change both sides of a call need.
#pragma once

#include "ir/function.h"

namespace hone {

/// A value together with the function that it belongs to.
struct FunctionValue {
  Function *fn = nullptr;
  Value value;
};

/// LLVM's numbers for the calling conventions that give no argument a place of its own.
inline constexpr uint16_t CConvention = 0, FastConvention = 8;

inline bool mayEdit(const Function *fn) { return fn && !fn->has(Attr::OptNone) && !fn->has(Attr::Naked); }

class DirectCalls {
public:
  /// Also counts the uses of all globals anew.
  explicit DirectCalls(Module &module);

  /// Empty unless the callee's definition is exact, and may be edited. Calls with operand bundles are left
  /// out: those may use the result, or return an argument in its place.
  ArrayRef<FunctionValue> operator[](GlobalId callee) const { return calls[callee.index]; }
  /// Whether the function is called, and in no other way than by these calls.
  bool areAllUses(GlobalId callee) const {
    const Global &global = module.globals[callee];
    return global.linkage == Linkage::Internal && global.useCount != 0 &&
           global.useCount == calls[callee.index].size();
  }
  /// Whether it makes or receives a `musttail` call, which ties its result and convention to another's.
  bool hasTailCalls(GlobalId callee) const;

private:
  const Module &module;
  std::vector<SmallVector<FunctionValue, 1>> calls;
};

} // namespace hone
