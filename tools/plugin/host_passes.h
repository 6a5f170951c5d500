// Switches off the host's optimizer, and nothing else that its pipeline does.
//
// A pass that is wrongly left out fails silently: a profile stays empty, or a check is never made. So this
// names the optimizations that hone replaces, and every other pass runs.
#pragma once

#include "llvm/Passes/PassBuilder.h"

namespace hone {

/// Whether hone stands in for the LLVM pass of this class name.
bool isReplaced(llvm::StringRef pass);

/// Erases LLVM's loop pipelines. They cannot be skipped, and build costly analyses even if their passes are.
void eraseLoopPipelines(llvm::FunctionPassManager &passes);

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
