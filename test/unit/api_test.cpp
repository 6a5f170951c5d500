#include "hone/hone.hpp"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

#include <gtest/gtest.h>

#include <future>

namespace hone {
namespace {

constexpr const char *Source = R"(
define i32 @f(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = load i32, ptr %slot
  ret i32 %y
})";

/// The error, if any, and then the module.
std::string optimized(const OptimizeOptions &options) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic problem;
  std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(Source, problem, context);
  std::string text = toString(optimize(*module, options));
  llvm::raw_string_ostream(text) << *module;
  return text;
}

TEST(Api, OptimizesModulesOnTwoThreadsAtOnce) {
  std::future<std::string> other = std::async(std::launch::async, optimized, OptimizeOptions());
  std::string text = optimized({});
  EXPECT_TRUE(llvm::StringRef(text).contains("ret i32 %x")) << text;
  EXPECT_EQ(other.get(), text);
}

TEST(Api, LeavesTheModuleAloneAfterAnError) {
  EXPECT_EQ(optimized({.flags = {{"enable-per"}}}),
            "unknown flag 'enable-per'; did you mean 'enable-pre'?" + optimized({.pipeline = ""}));
}

TEST(Api, PrintsToTheGivenStream) {
  std::string printed;
  llvm::raw_string_ostream log(printed);
  optimized({.pipeline = "print", .log = &log});
  EXPECT_TRUE(llvm::StringRef(printed).contains("alloca")) << printed;
}

} // namespace
} // namespace hone
