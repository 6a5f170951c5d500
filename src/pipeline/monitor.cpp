#include "pipeline/monitor.h"

#include "analysis/verifier.h"
#include "ir/printer.h"

#include "llvm/ADT/DenseMap.h"

namespace hone {

static bool isVerifier(const Step &step) { return step.pass && step.pass->name == "verify"; }

static std::string printout(const Function &fn) {
  std::string text;
  llvm::raw_string_ostream out(text);
  print(fn, out);
  return text;
}

bool Monitor::isNeeded(const Step &pipeline, const OptimizeOptions &options) {
  return options.verifyEach || options.bisectLimit || options.printChanged || options.printAfterAll ||
         !options.printAfter.empty() || !options.reportFunctions.empty() || pipeline.any(isVerifier);
}

SmallVector<const Function *> Monitor::bodies(ArrayRef<GlobalId> unit) const {
  SmallVector<const Function *> result;
  auto collect = [&](const auto &ids) {
    for (GlobalId id : ids)
      if (const Global &global = module.globals[id]; global.body && !global.erased)
        result.push_back(global.body.get());
  };
  if (unit.empty())
    collect(module.globals.ids());
  collect(unit);
  return result;
}

bool Monitor::passesBisection(const Step &step, ArrayRef<GlobalId> unit) {
  if (!options.bisectLimit || !step.pass->isBisected)
    return true;
  bool runs = ++passCount <= *options.bisectLimit;
  log << "BISECT: " << (runs ? "" : "NOT ") << "running pass (" << passCount << ") " << step.pass->name
      << " on ";
  if (unit.empty())
    log << "[module]";
  log << (step.level == Level::Cgscc ? "(" : "");
  llvm::interleaveComma(unit, log, [&](GlobalId id) { log << module.globals[id].name; });
  log << (step.level == Level::Cgscc ? ")\n" : "\n");
  return runs;
}

void Monitor::check(const Function &fn, const llvm::Twine &when, Context &context) {
  if (!firstFailure.empty())
    return;
  if (std::string problem = verify(fn, context); !problem.empty())
    firstFailure =
        ("internal error: function '" + fn.global().name + "' is broken " + when + ": " + problem).str();
}

void Monitor::afterImport(Context &context) {
  if (options.verifyEach)
    for (const Function *fn : bodies({}))
      check(*fn, "after import", context);
}

void Monitor::around(const Step &step, ArrayRef<GlobalId> unit, Context &context,
                     llvm::function_ref<void()> run) {
  if (!firstFailure.empty())
    return;
  context.doesOnlyWhatIsRequired = !passesBisection(step, unit);
  if (context.doesOnlyWhatIsRequired && !step.pass->isRequired)
    return;
  llvm::SmallDenseMap<GlobalId, uint32_t> versions;
  llvm::SmallDenseMap<GlobalId, std::string> reported;
  for (const Function *fn : bodies(unit)) {
    versions[fn->id()] = fn->version();
    if (llvm::is_contained(options.reportFunctions, fn->global().name))
      reported[fn->id()] = printout(*fn);
  }
  run();
  log << std::exchange(context.printed, {});

  StringRef name = step.pass->name;
  bool alwaysPrints = options.printAfterAll || llvm::is_contained(options.printAfter, name);
  for (const Function *fn : bodies(unit)) {
    if (alwaysPrints || (options.printChanged && versions.lookup(fn->id()) != fn->version())) {
      log << "; *** IR Dump After " << name << " on " << fn->global().name << " ***\n";
      print(*fn, log);
    }
    if (auto before = reported.find(fn->id()); before != reported.end())
      if (std::string after = printout(*fn); after != before->second)
        report.changes.push_back({name, fn->id(), std::move(before->second), std::move(after)});
    if (options.verifyEach || isVerifier(step))
      check(*fn, "after pass '" + name + "'", context);
  }
}

} // namespace hone
