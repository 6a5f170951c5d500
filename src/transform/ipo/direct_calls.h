// Who calls each function whose body may be edited: what the passes that change both sides of a call need.
#pragma once

#include "ir/function.h"

namespace hone {

/// A value of some function.
struct Place {
  Function *fn = nullptr;
  Value value;
};

inline bool mayEdit(const Function *fn) { return fn && !fn->has(Attr::OptNone) && !fn->has(Attr::Naked); }

class DirectCalls {
public:
  /// Also counts the uses of all globals anew.
  explicit DirectCalls(Module &module);

  /// Empty unless the callee's definition is exact, and may be edited. Calls with operand bundles are left
  /// out: those may use the result, or return an argument in its place.
  ArrayRef<Place> operator[](GlobalId callee) const { return calls[callee.index]; }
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
  std::vector<SmallVector<Place, 1>> calls;
};

} // namespace hone
