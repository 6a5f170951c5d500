// The error for a name that the user has mistyped.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace hone {

/// "unknown KIND 'NAME'", and the nearest of the `known` names if that is near enough to have been meant.
template <typename Names>
llvm::Error unknownName(const llvm::Twine &kind, llvm::StringRef name, const Names &known) {
  unsigned least = name.size() / 2 + 1;
  std::string advice;
  for (llvm::StringRef candidate : known) {
    unsigned distance = name.edit_distance_insensitive(candidate, /*AllowReplacements=*/true, least);
    if (distance < least + advice.empty()) {
      least = distance;
      advice = ("; did you mean '" + candidate + "'?").str();
    }
  }
  return llvm::createStringError("unknown " + kind + " '" + name + "'" + advice);
}

} // namespace hone
