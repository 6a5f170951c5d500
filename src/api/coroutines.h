// Splits coroutines into plain functions, without which no code can be generated. This is lowering that the
// language needs and no optimization, and the only use that hone makes of LLVM's passes.
#pragma once

namespace llvm {
class Module;
}

namespace hone {

bool hasCoroutines(const llvm::Module &module);
void lowerCoroutines(llvm::Module &module);

} // namespace hone
