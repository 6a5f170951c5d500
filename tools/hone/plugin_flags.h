// What a build has to be told to use the plugin. See docs/plugin.md.
#pragma once

#include "llvm/Support/Error.h"

namespace hone {

/// The file that holds the plugin, whose name changes with its contents. `command` is `argv[0]`.
llvm::Expected<std::string> pluginPath(const char *command);

/// The argument for clang that loads the plugin into lld, and keeps other optimizers' code in a ThinLTO cache
/// from being found.
llvm::Expected<std::string> linkFlag(const char *command);

} // namespace hone
