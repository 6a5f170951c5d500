// hone as a library. It has no global state: threads may optimize modules of different contexts at once.
#pragma once

#include "hone/options.hpp"

#include "llvm/Support/Error.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace hone {

/// Optimizes a valid module in place. The result does not depend on the number of threads. Remarks go to the
/// module's `LLVMContext`. After an error the module is still valid, and means what it did.
///
/// For a module that was read lazily, `loadBody` is called to materialize each function in its turn. Its body
/// is freed once hone has its own copy, which saves time and memory, but an error then leaves the module
/// unusable. `checkBody` is called next, to verify the function. Its loads and stores then lack their type
/// tags, which the reader has checked.
llvm::Error optimize(llvm::Module &module, const OptimizeOptions &options = {},
                     llvm::function_ref<void(llvm::Function &)> loadBody = {},
                     llvm::function_ref<void(llvm::Function &)> checkBody = {});

/// Whether the pipeline changes nearly every function, so that `optimize` frees each body at once.
bool rewritesEverything(const OptimizeOptions &options);

/// Finds the mistakes in the options that `optimize` would.
llvm::Error checkOptions(const OptimizeOptions &options);

/// Checks the options, and returns their pipeline with every level, adaptor and parameter spelled out.
llvm::Expected<std::string> expandPipeline(const OptimizeOptions &options);

/// Describes every pass, with its parameters and the flags that set them.
void printPasses(llvm::raw_ostream &out);

/// The names that `OptimizeOptions::flags` may hold.
std::vector<std::string> passFlagNames();

} // namespace hone
