// Makes a module notice what native code lets pass: poison, uninitialized memory and broken promises.
#pragma once

#include <cstdint>

namespace llvm {
class Module;
}

namespace hone::fuzz {

/// Poison, undef and uninitialized stack memory get bits that depend on `noise`. Where the module's behaviour
/// becomes undefined, the process ends with a message that names the cause and the function.
void makeStrict(llvm::Module &module, uint64_t noise);

} // namespace hone::fuzz
