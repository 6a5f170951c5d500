// What the plugin leaves in a module, so that a build cannot bypass hone unnoticed.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
}

namespace hone {

/// For a module that ThinLTO will finish. The linker's cache is keyed by the module but not by the plugin, so
/// this writes the plugin's hash and the `pipeline` into the module. It also makes a link without the plugin
/// print a warning, as will any later link that takes its code from the cache.
void markForThinLto(llvm::Module &module, llvm::StringRef pipeline);

/// For a module whose optimization is complete: names hone in the object's `.comment` section, and takes
/// back that warning.
void markAsFinished(llvm::Module &module);

} // namespace hone
