// Reads the input, makes sure that it is valid, and applies the flags that choose a target.
//
// Where it can, it leaves the functions' bodies for `loadBody`. A body is then read, verified, imported and
// freed while it is in the cache, and LLVM never holds the whole unoptimized module.
#pragma once

#include "arguments.h"
#include "faults.h"

#include <memory>

namespace llvm {
class LLVMContext;
class MemoryBuffer;
} // namespace llvm

namespace hone {

class LazyVerifier;

class Input {
public:
  Input();
  ~Input();

  llvm::Error read(const Arguments &arguments, llvm::LLVMContext &context);
  llvm::Module &module() const { return *contents; }
  /// Whether bodies are still to be loaded.
  bool isLazy() const;
  /// These end the process with a message if the body is damaged, or not valid.
  void loadBody(llvm::Function &fn);
  void checkBody(llvm::Function &fn);
  /// Reads what follows the bodies.
  llvm::Error finishReading();

private:
  std::unique_ptr<llvm::MemoryBuffer> file;
  llvm::Module *contents = nullptr;
  std::unique_ptr<LazyVerifier> verifier;
  bool hasBrokenDebugInfo = false;    ///< In a body. The rest is stripped in the end.
  std::optional<MemoryCap> memoryCap; ///< Until the last body is loaded.
  const llvm::Function *lastBody = nullptr;
};

} // namespace hone
