// Runs LLVM's verifier on a module whose bodies are read one at a time.
//
// The verifier checks an attribute list anew at each use, which is half of its time on C++. Those that are
// known to be valid are therefore hidden from it while it runs.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Attributes.h"
#include "llvm/IR/DerivedTypes.h"

#include <memory>

namespace llvm {
class CallBase;
class FunctionPass;
class Module;
} // namespace llvm

namespace hone {

class LazyVerifier {
public:
  explicit LazyVerifier(llvm::Module &module);
  ~LazyVerifier();

  /// As `llvm::verifyModule`, for all but the bodies that are still to be read.
  bool findsModuleBroken(llvm::raw_ostream &problems, bool &hasBrokenDebugInfo);
  /// Prints what is wrong with a body. Returns false if that is only its debug information, and otherwise
  /// raises a fatal error.
  bool verify(llvm::Function &fn);

private:
  bool hasVerifiedAttributes(const llvm::CallBase &call);

  llvm::Module &module;
  /// Unlike `llvm::verifyFunction`, the pass remembers the metadata that it has checked.
  std::unique_ptr<llvm::FunctionPass> pass;
  /// The lists that calls have had, and whether they are valid on any call of that type.
  llvm::DenseMap<std::pair<llvm::AttributeList, llvm::FunctionType *>, bool> callAttributes;
};

} // namespace hone
