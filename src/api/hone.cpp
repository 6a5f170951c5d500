// `optimize`: lowers coroutines, imports the module, runs the pipeline, hands on the remarks, and exports.
#include "hone/hone.hpp"

#include "api/coroutines.h"
#include "api/reports.h"
#include "bridge/bridge.h"
#include "pipeline/monitor.h"
#include "pipeline/scheduler.h"
#include "support/crash_note.h"
#include "support/unknown_name.h"

#include "llvm/IR/DebugLoc.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

namespace hone {
namespace {

template <typename Diagnostic> void diagnose(const Remark &remark, const Bridge &bridge) {
  const auto &fn = llvm::cast<llvm::Function>(*bridge.original(remark.function));
  llvm::DiagnosticLocation location(fn.getSubprogram());
  if (remark.loc)
    location = llvm::DebugLoc(bridge.original(remark.loc));
  std::string pass = remark.pass.str();
  Diagnostic diagnostic(pass.c_str(), remark.name, location, &fn.getEntryBlock());
  diagnostic << remark.message;
  fn.getContext().diagnose(diagnostic);
}

void emit(const Remark &remark, const Bridge &bridge) {
  switch (remark.kind) {
  case Remark::Kind::Passed:
    return diagnose<llvm::OptimizationRemark>(remark, bridge);
  case Remark::Kind::Missed:
    return diagnose<llvm::OptimizationRemarkMissed>(remark, bridge);
  case Remark::Kind::Analysis:
    return diagnose<llvm::OptimizationRemarkAnalysis>(remark, bridge);
  }
}

llvm::Error transform(llvm::Module &module, const Step &pipeline, const OptimizeOptions &options,
                      BodySteps steps, Report &report) {
  llvm::LLVMContext &llvmContext = module.getContext();
  Context context;
  context.wantsStatistics = options.statistics;
  context.wantsRemarks = options.report || llvmContext.getLLVMRemarkStreamer() ||
                         llvmContext.getDiagHandlerPtr()->isAnyRemarkEnabled();

  std::optional<Bridge> bridge;
  report.time("(import)", [&] { bridge.emplace(module, context, steps); });
  if (llvm::Error error = runPipeline(pipeline, bridge->module(), options, std::move(context), report))
    return error;
  // Before export, which deletes functions that remarks speak of.
  for (const Remark &remark : report.remarks)
    emit(remark, *bridge);
  std::optional<SourceNames> names;
  if (report.keepsSpans)
    names.emplace(*bridge, report);
  report.time("(export)", [&] { bridge->exportChanges(options.forceRoundTrip); });
  if (options.timeTrace)
    writeTimeTrace(report, *names, *options.timeTrace);
  if (options.report)
    writeReportPage(module.getModuleIdentifier(), report, *names, *options.report);
  return llvm::Error::success();
}

/// The `hone` command that does the same to a saved copy of the module.
std::string equivalentCommand(const OptimizeOptions &options) {
  std::string command = "hone " + quoteForShell("-passes=" + options.pipeline);
  for (const PassFlag &flag : options.flags)
    command += " -" + flag.name + "=" + std::to_string(flag.value);
  if (options.verifyEach)
    command += " -verify-each";
  if (options.forceRoundTrip)
    command += " -force-round-trip";
  if (options.bisectLimit)
    command += " -opt-bisect-limit=" + std::to_string(*options.bisectLimit);
  return command + " -disable-output UNOPTIMIZED.bc";
}

} // namespace

llvm::Error optimize(llvm::Module &module, const OptimizeOptions &given, BodyCallback loadBody,
                     BodyCallback checkBody) {
  OptimizeOptions options = given;
  if (options.command.empty())
    options.command = equivalentCommand(options);
  CommandNote note(options.command);
  llvm::Expected<Pipeline> pipeline = parsePipeline(options);
  if (!pipeline)
    return pipeline.takeError();

  for (const std::string &name : options.reportFunctions)
    if (!module.getFunction(name))
      return unknownName("function", name, llvm::map_range(module, std::mem_fn(&llvm::Function::getName)));

  // Only a monitor can fail once the module is imported.
  bool freesBodies = loadBody || (rewritesEverything(options) && !Monitor::isNeeded(**pipeline, options));
  BodySteps steps = {loadBody, checkBody, freesBodies};
  Report report = {.keepsSpans = options.report || options.timeTrace};
  if (!options.pipeline.empty() && hasCoroutines(module)) {
    for (BodyCallback *step : {&steps.load, &steps.check})
      if (*step)
        llvm::for_each(module, std::exchange(*step, {}));
    report.time("(coroutines)", [&] { lowerCoroutines(module); });
  }
  if (!(*pipeline)->steps.empty() || steps.load || report.keepsSpans || options.forceRoundTrip)
    if (llvm::Error error = transform(module, **pipeline, options, steps, report))
      return error;
  if (options.statistics)
    report.printCounts(logStream(options));
  if (options.timePasses)
    report.printTimes(logStream(options));
  return llvm::Error::success();
}

bool rewritesEverything(const OptimizeOptions &options) {
  StringRef pipeline = options.pipeline;
  return pipeline.starts_with("default<") && !pipeline.starts_with("default<O0>");
}

llvm::Error checkOptions(const OptimizeOptions &options) { return parsePipeline(options).takeError(); }

llvm::Expected<std::string> expandPipeline(const OptimizeOptions &options) {
  llvm::Expected<Pipeline> pipeline = parsePipeline(options);
  if (!pipeline)
    return pipeline.takeError();
  return (*pipeline)->text();
}

void printPasses(llvm::raw_ostream &out) { describePasses(out); }

std::vector<std::string> passFlagNames() { return globalFlags(); }

} // namespace hone
