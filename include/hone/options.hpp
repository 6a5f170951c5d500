// What `hone::optimize` is to do, and what it is to say about it.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class raw_ostream;
}

namespace hone {

/// A global flag such as `enable-pre`. It sets the default of a pass's parameter; a switch is 0 or 1.
struct PassFlag {
  std::string name;
  unsigned value = 1;
};

/// How many functions are done in which of the pipeline's steps. Steps count from 1.
struct Progress {
  size_t step, steps, done, total;
};

struct OptimizeOptions {
  std::string pipeline = "default<O2>"; ///< In the syntax of `-passes=`.
  std::vector<PassFlag> flags;          ///< Of two that disagree, the later one wins.
  unsigned threads = 1;                 ///< At most this many, or with 0 one for each core.

  bool verifyEach = false;     ///< Check hone's IR after import and after every pass.
  bool forceRoundTrip = false; ///< Rewrite even the functions that no pass has changed.
  /// Run only this many of the passes that may be left out, and list them all.
  std::optional<unsigned> bisectLimit;

  std::vector<std::string> printAfter; ///< Names of passes.
  bool printAfterAll = false;
  bool printChanged = false;
  bool timePasses = false;
  bool statistics = false;
  llvm::raw_ostream *log = nullptr; ///< Where all of that is printed; standard error if null.

  llvm::raw_ostream *timeTrace = nullptr;   ///< Gets a Chrome trace of every pass on every function.
  llvm::raw_ostream *report = nullptr;      ///< Gets an HTML page of times, remarks and changes.
  std::vector<std::string> reportFunctions; ///< The functions whose changes the page shows.
  /// Called by one thread at a time.
  std::function<void(const Progress &)> onProgress;
  /// The shell command that an internal error gives to reproduce it. If empty, `hone` with these options.
  std::string command;
};

} // namespace hone
