// Times HoneRunPasses beside LLVMRunPasses("default<O2>") in one process, on each module that is named and on
// a small function such as a JIT compiles. Each call gets a freshly read module, and only the call is timed.
#include "hone/hone.h"

#include "llvm-c/Transforms/PassBuilder.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

#include <array>
#include <cmath>
#include <ctime>

using namespace llvm;

namespace {

/// The sum of the elements above a limit, in 20 instructions.
constexpr StringRef JitFunction = R"(
define i64 @sum_above(ptr %values, i64 %count, i64 %limit) {
entry:
  %sum = alloca i64
  store i64 0, ptr %sum
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp slt i64 %i, %count
  br i1 %more, label %body, label %done
body:
  %place = getelementptr inbounds i64, ptr %values, i64 %i
  %value = load i64, ptr %place
  %above = icmp sgt i64 %value, %limit
  br i1 %above, label %add, label %step
add:
  %again = getelementptr inbounds i64, ptr %values, i64 %i
  %addend = load i64, ptr %again
  %old = load i64, ptr %sum
  %new = add i64 %old, %addend
  store i64 %new, ptr %sum
  br label %step
step:
  %next = add nsw i64 %i, 1
  br label %test
done:
  %result = load i64, ptr %sum
  ret i64 %result
}
)";
constexpr unsigned ModuleTurns = 4, JitTurns = 600;

const ExitOnError Check("hone-library-bench: ");

double cpuSeconds() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

class Race {
public:
  Race() {
    InitializeNativeTarget();
    LLVMTargetRef native = LLVMGetFirstTarget();
    target = LLVMCreateTargetMachine(native, LLVMGetDefaultTargetTriple(), "", "", LLVMCodeGenLevelDefault,
                                     LLVMRelocPIC, LLVMCodeModelDefault);
    // As in `opt -O2`.
    LLVMPassBuilderOptionsSetLoopVectorization(llvmOptions, true);
    LLVMPassBuilderOptionsSetSLPVectorization(llvmOptions, true);
    HoneOptionsSetVerifyInput(unchecked, false);
  }

  /// Prints a row, and returns the speed-ups without and with the check of the input.
  /// With one call in a row, each finds the caches as the other optimizer has left them.
  std::array<double, 2> run(MemoryBufferRef input, unsigned turns, unsigned callsInARow = 1) const {
    constexpr const char *Level = "default<O2>";
    double theirs = INFINITY, ours = INFINITY, checked = INFINITY;
    auto repeat = [&](double &best, function_ref<LLVMErrorRef(LLVMModuleRef)> call) {
      for (unsigned done = 0; done < callsInARow; ++done)
        keepBest(best, input, call);
    };
    for (unsigned turn = 0; turn < turns; ++turn) {
      HoneOptionsRef options = turn % 2 == 0 ? unchecked : nullptr;
      repeat(theirs, [&](LLVMModuleRef m) { return LLVMRunPasses(m, Level, target, llvmOptions); });
      repeat(options ? ours : checked,
             [&](LLVMModuleRef m) { return HoneRunPasses(m, Level, target, options); });
    }
    outs() << formatv("| {0,9:f3} | {1,9:f3} | {2,8:f1} | {3,10:f1} | {4}\n", 1e3 * theirs, 1e3 * ours,
                      theirs / ours, theirs / checked, input.getBufferIdentifier());
    outs().flush();
    return {theirs / ours, theirs / checked};
  }

private:
  void keepBest(double &best, MemoryBufferRef input, function_ref<LLVMErrorRef(LLVMModuleRef)> call) const {
    LLVMContext context;
    SMDiagnostic problem;
    std::unique_ptr<Module> module = parseIR(input, problem, context);
    if (!module)
      Check(createStringError(input.getBufferIdentifier() + ": " + problem.getMessage()));
    if (module->getTargetTriple().empty()) {
      module->setTargetTriple(Triple(LLVM_DEFAULT_TARGET_TRIPLE));
      module->setDataLayout(module->getTargetTriple().computeDataLayout());
    }
    double start = cpuSeconds();
    LLVMErrorRef error = call(wrap(module.get()));
    best = std::min(best, cpuSeconds() - start);
    Check(unwrap(error));
  }

  LLVMTargetMachineRef target;
  LLVMPassBuilderOptionsRef llvmOptions = LLVMCreatePassBuilderOptions();
  HoneOptionsRef unchecked = HoneCreateOptions();
};

} // namespace

int main(int argc, char **argv) {
  Race race;
  outs() << "|   LLVM ms |   hone ms | speed-up | with check | input\n|--:|--:|--:|--:|---\n";
  race.run({JitFunction, "a function of 20 instructions, ten in a row"}, JitTurns / 10, 10);
  race.run({JitFunction, "a function of 20 instructions, with cold caches"}, JitTurns);
  std::array<double, 2> logs = {};
  for (const char *path : ArrayRef(argv + 1, argv + argc)) {
    ErrorOr<std::unique_ptr<MemoryBuffer>> file = MemoryBuffer::getFile(path);
    if (!file)
      Check(createFileError(path, file.getError()));
    std::array<double, 2> speedUps = race.run(**file, ModuleTurns);
    for (auto [sum, speedUp] : zip(logs, speedUps))
      sum += std::log(speedUp) / (argc - 1);
  }
  if (argc > 1)
    outs() << formatv("| {0,9} | {0,9} | {1,8:f1} | {2,10:f1} | geometric mean of the modules\n", "",
                      std::exp(logs[0]), std::exp(logs[1]));
}
