// What the C and C++ standards promise about their libraries. A function counts only if it has the name and
// the signature, is defined elsewhere, and the user has not asked for it to be left alone.
#pragma once

#include "ir/function.h"

namespace hone {

/// The functions that passes tell apart. Each stands for all its variants, such as `sqrtf` and `sqrtl`.
enum class Builtin : uint8_t {
  None,
  Other,
  Strlen,
  Strcmp,
  Strncmp,
  Strcpy,
  Memcmp,
  Memcpy, ///< With a fourth argument, the checked form.
  Memmove,
  Memset,
  Abs,
  Fabs,
  Floor,
  Ceil,
  CopySign,
  Sqrt,
  Pow,
  New,
  Delete,
};

/// Whether `-fno-builtin` keeps the compiler from knowing the function of that name.
bool disables(const Subtarget &subtarget, StringRef name);
/// Whether plain accesses may become a memset, memcpy or memmove. Those functions are written with such
/// accesses.
bool mayIntroduce(const Function &fn, Op intrinsic);

/// The library function that a call is known to run.
Builtin builtinCalled(const Function &fn, Value call);

/// A quick test that the callee of each `isRemovableAllocation` passes.
bool mayAllocate(const Global &function);
/// Whether the call does nothing but return fresh memory, so that it may go if that is never read.
bool isRemovableAllocation(const Function &fn, Value call);
/// The pointer that the call does nothing but release, or none.
Value freedPointer(const Function &fn, Value call);

/// Strengthens the attributes of the declarations of library functions. Returns how many there are.
unsigned describeLibraryFunctions(Module &module);

} // namespace hone
