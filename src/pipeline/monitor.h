// Looks at the IR around each pass, for bisection, dumps and verification. All that needs the passes in one
// fixed order, so a pipeline that is monitored runs on one thread.
#pragma once

#include "pipeline/pipeline.h"
#include "pipeline/report.h"

namespace hone {

class Monitor {
public:
  Monitor(const Module &module, const OptimizeOptions &options, llvm::raw_ostream &log, Report &report)
      : module(module), options(options), log(log), report(report) {}

  static bool isNeeded(const Step &pipeline, const OptimizeOptions &options);

  void afterImport(Context &context);
  /// Calls `run`, which applies `step` to the functions in `unit`, unless bisection or a failure forbids it.
  /// The unit of a module pass is empty.
  void around(const Step &step, ArrayRef<GlobalId> unit, Context &context, llvm::function_ref<void()> run);

  /// Set once a function is found broken. No pass runs after that.
  const std::string &failure() const { return firstFailure; }

private:
  SmallVector<const Function *> bodies(ArrayRef<GlobalId> unit) const;
  bool passesBisection(const Step &step, ArrayRef<GlobalId> unit);
  void check(const Function &fn, const llvm::Twine &when, Context &context);

  const Module &module;
  const OptimizeOptions &options;
  llvm::raw_ostream &log;
  Report &report;
  uint64_t passCount = 0;
  std::string firstFailure;
};

} // namespace hone
