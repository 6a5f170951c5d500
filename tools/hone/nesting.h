// LLVM's parser walks all that a named struct contains when it meets its definition, so a long chain of them
// takes quadratic time without ever filling the stack. This finds such a chain beforehand.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace hone {

/// Whether textual IR defines more than `limit` named types, of which each contains the one before.
bool hasChainOfTypes(llvm::StringRef text, unsigned limit);

} // namespace hone
