// The command line, in opt's syntax. LLVM's own parser is not used: the libraries that read and write
// modules register hundreds of options with it, some under the names that hone needs.
#pragma once

#include "hone/hone.hpp"

#include "llvm/ADT/ArrayRef.h"

namespace hone {

struct RemarkArguments {
  std::string passed, missed, analysis; ///< Patterns for the passes whose remarks are shown.
  std::string output, filter, format = "yaml";
};

struct Arguments {
  std::string input = "-", output = "-";
  bool writesText = false, disableOutput = false, disableVerify = false;
  std::string triple, cpu, features;
  OptimizeOptions options = {.pipeline = "", .threads = 0};
  RemarkArguments remarks;
  bool printHelp = false, printVersion = false, printPasses = false, printPipeline = false;
  std::string reportFile, timeTraceFile;
  bool writesTimeTrace = false;
  bool printPluginPath = false, printLinkFlag = false;
};

llvm::Expected<Arguments> parseArguments(llvm::ArrayRef<const char *> words);

/// Takes only the options that need no files. By default there is one thread, and an empty pipeline.
llvm::Expected<OptimizeOptions> parseOptimizerOptions(llvm::ArrayRef<const char *> words);

extern const char *const Help;

} // namespace hone
