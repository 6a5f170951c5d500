// The way from an `llvm::Module` to hone's IR and back. No analysis or pass sees LLVM's IR.
#pragma once

#include "ir/context.h"

namespace llvm {
class DILocation;
class Function;
class GlobalValue;
class Module;
} // namespace llvm

namespace hone {

struct Originals;

using BodyCallback = llvm::function_ref<void(llvm::Function &)>;

/// What else import does with each body, while that is in the cache.
struct BodySteps {
  BodyCallback load, check; ///< As for `optimize`.
  bool free = false;        ///< Export then rewrites the function, even if no pass changes it.
};

class Bridge {
public:
  /// Imports a valid module. A function that hone cannot model gets no body, and is reported to `context`.
  Bridge(llvm::Module &source, Context &context, BodySteps steps = {});
  ~Bridge();

  Module &module() { return imported; }
  llvm::GlobalValue *original(GlobalId global) const;
  const llvm::DILocation *original(SourceLoc loc) const;

  /// Writes what has changed into the source module, or with `rewriteAll` every imported body. This uses up
  /// `module()`.
  void exportChanges(bool rewriteAll);

private:
  std::unique_ptr<Originals> originals;
  Module imported;
};

} // namespace hone
