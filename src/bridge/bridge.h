// The way from an `llvm::Module` to hone's IR and back: the only library code that looks into LLVM's IR.
#pragma once

#include "ir/context.h"

namespace llvm {
class DILocation;
class GlobalValue;
class Module;
} // namespace llvm

namespace hone {

struct Originals;

class Bridge {
public:
  /// Imports a valid module. A function that hone cannot model gets no body, and is reported to `context`.
  Bridge(llvm::Module &source, Context &context);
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
