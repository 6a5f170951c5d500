#include "remarks.h"

#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/LLVMRemarkStreamer.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hone {
namespace {

/// Chooses the remarks that LLVM prints.
struct RemarkFilter : DiagnosticHandler {
  bool isPassedOptRemarkEnabled(StringRef pass) const override { return passed && passed->match(pass); }
  bool isMissedOptRemarkEnabled(StringRef pass) const override { return missed && missed->match(pass); }
  bool isAnalysisRemarkEnabled(StringRef pass) const override { return analysis && analysis->match(pass); }
  bool isAnyRemarkEnabled() const override { return passed || missed || analysis; }

  std::optional<Regex> passed, missed, analysis;
};

Error compile(const std::string &pattern, std::optional<Regex> &regex) {
  if (std::string problem; !pattern.empty() && !regex.emplace(pattern).isValid(problem))
    return createStringError("'" + pattern + "' is no valid pattern for remarks: " + problem);
  return Error::success();
}

} // namespace

Error withRemarks(const RemarkArguments &arguments, LLVMContext &context, function_ref<Error()> work) {
  auto filter = std::make_unique<RemarkFilter>();
  if (Error error = joinErrors(compile(arguments.passed, filter->passed),
                               joinErrors(compile(arguments.missed, filter->missed),
                                          compile(arguments.analysis, filter->analysis))))
    return error;
  context.setDiagnosticHandler(std::move(filter));
  if (arguments.output.empty())
    return work();

  OutputFile file;
  if (Error error = file.open(arguments.output))
    return error;
  if (Error error = setupLLVMOptimizationRemarks(context, file.stream(), arguments.filter, arguments.format,
                                                 /*RemarksWithHotness=*/false)) {
    finalizeLLVMOptimizationRemarks(context);
    return error;
  }
  Error error = work();
  finalizeLLVMOptimizationRemarks(context);
  return error ? std::move(error) : file.commit();
}

} // namespace hone
