// Ends the process in order when it cannot go on: after a crash, an interrupt, or with no memory or stack
// left. Unfinished output is removed, and a message names the cause.
//
// LLVM's readers and its verifier trust their input too much: on damaged bitcode they may crash, abort or ask
// for any amount of memory. Checking ahead of them would take as long as reading, so such a fault is caught
// instead, and blamed on the input. See docs/limits.md.
#pragma once

#include "llvm/ADT/Twine.h"

namespace hone {

/// Call it first, from the main thread. `command` is shown after an internal error.
void handleFaults(std::string command);

[[noreturn]] void giveUp(const llvm::Twine &message);

/// While it lives, a fault on this thread is the input's and not hone's.
class BlameInput {
public:
  /// Name a `function` while LLVM's verifier pass runs on it, which tells of its findings by a fatal error.
  explicit BlameInput(llvm::StringRef file, std::optional<llvm::StringRef> function = {});
  ~BlameInput();
  BlameInput(const BlameInput &) = delete;
  BlameInput &operator=(const BlameInput &) = delete;

  const llvm::StringRef file;
  const std::optional<llvm::StringRef> function;

private:
  const BlameInput *outer;
};

/// While it lives, the process runs out of memory at this size at the latest.
class MemoryCap {
public:
  explicit MemoryCap(uint64_t bytes);
  ~MemoryCap();
  MemoryCap(const MemoryCap &) = delete;
  MemoryCap &operator=(const MemoryCap &) = delete;

private:
  uint64_t formerBytes;
};

} // namespace hone
