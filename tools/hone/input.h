// Reads the input, makes sure that it is valid, and applies the flags that choose a target.
#pragma once

#include "arguments.h"

#include <memory>

namespace llvm {
class LLVMContext;
}

namespace hone {

llvm::Expected<std::unique_ptr<llvm::Module>> readInput(const Arguments &arguments,
                                                        llvm::LLVMContext &context);

} // namespace hone
