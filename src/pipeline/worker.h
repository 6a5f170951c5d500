// Applies the steps of a pipeline to one module, one component of the call graph or one function, on the
// calling thread. The scheduler decides which, and when.
#pragma once

#include "pipeline/monitor.h"
#include "pipeline/report.h"

namespace hone {

/// Remembers which passes found nothing to do in a function, for as long as they would find nothing again.
struct IdlePasses {
  uint64_t identities = 0; ///< A bit for each `Step::identity` that fits.
  uint32_t version = 0;    ///< Of the function.
  uint64_t knowledge = 0;  ///< A hash of what is known about the globals that it names.
};

/// What all workers share. An entry of `idlePasses` belongs to the worker that has the function.
struct SharedState {
  Module &module;
  const OptimizeOptions &options;
  std::optional<Monitor> monitor;
  std::vector<IdlePasses> idlePasses;
};

/// The body of a function that passes should still work on, or null.
inline Function *liveBody(const Module &module, GlobalId id) {
  const Global &global = module.globals[id];
  return global.erased || global.definitionDropped ? nullptr : global.body.get();
}

class Worker {
public:
  explicit Worker(SharedState &shared) : shared(shared) {
    report.keepsSpans = shared.options.report || shared.options.timeTrace;
  }

  void runModulePass(const Step &step);
  /// These take an adaptor. They return whether a call became direct, if asked to watch for that.
  bool runOnScc(const Step &adaptor, ArrayRef<GlobalId> scc, bool watchCalls = false);
  bool runOnFunction(const Step &adaptor, Function &fn, bool watchCalls = false);

  Context context;
  Report report;

private:
  bool isTimed() const { return shared.options.timePasses || report.keepsSpans; }
  template <typename Run> void runPass(const Step &step, ArrayRef<GlobalId> unit, Run run);
  template <typename Run> void unlessIdle(const Step &step, Function &fn, Run run);
  void compact(Function &fn);
  void prefetch(const Function *fn);
  void runSccPass(const Step &step, ArrayRef<GlobalId> scc);
  void runOnLoops(const Step &adaptor, Function &fn);

  const Function *lastFunction = nullptr; ///< It is still in the cache.
  SharedState &shared;
};

} // namespace hone
