// The way from an `llvm::Module` to hone's IR and back: the only library code that looks into LLVM's IR.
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

/// Materializes a function of a module that is read lazily.
using BodyLoader = llvm::function_ref<void(llvm::Function &)>;

class Bridge {
public:
  /// Imports a valid module. A function that hone cannot model gets no body, and is reported to `context`.
  /// With `loadBody`, each body is loaded, imported and freed in one go, while it is in the cache.
  Bridge(llvm::Module &source, Context &context, BodyLoader loadBody = {});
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
