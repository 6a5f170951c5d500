// Switches off the host's optimizer, and nothing else that its pipeline does.
//
// A pass that is wrongly left out fails silently: a profile stays empty, or a check is never made. So this
// names the optimizations that hone replaces, and every other pass runs.
#pragma once

#include "llvm/Passes/PassBuilder.h"

namespace hone {

/// Whether hone stands in for the LLVM pass of this class name.
bool isReplaced(llvm::StringRef pass);

/// Whether the module's declarations show that nothing needs this pass on `unit`.
bool isIdle(llvm::StringRef pass, const llvm::Any &unit);

/// Makes the same test come before the passes that cannot be skipped.
void guardRequiredPasses(llvm::ModulePassManager &passes);

/// Erases what hone replaces. LLVM's loop pipelines cannot be skipped, and build costly analyses even if
/// their passes are.
void eraseReplacedPasses(llvm::FunctionPassManager &passes);

/// Gives LLVM's warnings for the requests that are left on loops. hone removes those that it has followed.
void warnOfUnfollowedPragmas(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);

/// Adds what the host, its target and other plugins put into LLVM's inliner pipeline, which is skipped as a
/// whole. The checks of -fsanitize=local-bounds are among them.
void addInlinerExtensions(llvm::PassBuilder &builder, llvm::ModulePassManager &passes,
                          llvm::OptimizationLevel level);

/// The class names and parameters of a pass, and of the passes within it.
template <typename Pass> std::string describe(Pass &pass) {
  std::string text;
  llvm::raw_string_ostream out(text);
  pass.printPipeline(out, [](llvm::StringRef name) { return name; });
  return text;
}

} // namespace hone
