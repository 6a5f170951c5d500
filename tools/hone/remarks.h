// Shows and saves the remarks that the command line asks for.
#pragma once

#include "arguments.h"
#include "output_file.h"

namespace llvm {
class LLVMContext;
}

namespace hone {

/// Runs `work` while `context` listens for remarks.
llvm::Error withRemarks(const RemarkArguments &arguments, llvm::LLVMContext &context,
                        llvm::function_ref<llvm::Error()> work);

} // namespace hone
