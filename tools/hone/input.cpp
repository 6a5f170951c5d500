#include "input.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Pass.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace hone {
namespace {

using ModuleOrError = Expected<std::unique_ptr<Module>>;

/// Both readers verify a module that has debug information, and abort if it is broken. `check` does that job.
void keepReadersFromVerifying() {
  if (cl::Option *option = cl::getRegisteredOptions().lookup("disable-auto-upgrade-debug-info"))
    option->addOccurrence(0, option->ArgStr, "true");
}

/// The layout for a module that names none is that of its target.
std::optional<std::string> inferLayout(const Arguments &arguments, StringRef tripleName, StringRef layout) {
  Triple triple(arguments.triple.empty() ? tripleName.str() : Triple::normalize(arguments.triple));
  if (!layout.empty() || triple.getArch() == Triple::UnknownArch)
    return std::nullopt;
  return triple.computeDataLayout();
}

/// What to do about a file that is evidently no LLVM IR; otherwise nothing.
const char *adviceFor(MemoryBufferRef file) {
  StringRef extension = sys::path::extension(file.getBufferIdentifier());
  if (is_contained({".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".cu"}, extension))
    return "this is source code, not LLVM IR; compile it with 'clang -O2 -Xclang -disable-llvm-passes "
           "-emit-llvm -c'";
  if (extension == ".rs")
    return "this is source code, not LLVM IR; compile it with 'rustc -O -C no-prepopulate-passes "
           "--emit=llvm-bc'";
  if (file.getBuffer().starts_with("\xFF\xFE") || file.getBuffer().starts_with("\xFE\xFF"))
    return "this is UTF-16 text; save it as UTF-8";
  if (identify_magic(file.getBuffer()) != file_magic::unknown)
    return "this is an object file or another binary, not LLVM IR; compile with -emit-llvm";
  return nullptr;
}

Error unreadable(StringRef name, Error cause) {
  return createStringError(name + ": cannot read the bitcode: " + toString(std::move(cause)));
}

[[noreturn]] void giveUp(const Twine &message) {
  WithColor::error(errs(), "hone") << message << '\n';
  sys::RunInterruptHandlers(); // Removes the unfinished output.
  sys::Process::Exit(EXIT_FAILURE, /*NoCleanup=*/true);
}

/// Whether the pipeline rewrites nearly every function anyway, and the bitcode needs no upgrade.
bool paysToReadLazily(MemoryBufferRef file, const Arguments &arguments) {
  StringRef pipeline = arguments.options.pipeline;
  if (!pipeline.starts_with("default<") || pipeline.starts_with("default<O0>"))
    return false;
  std::optional<std::string> producer = expectedToOptional(getBitcodeProducerString(file));
  return producer && StringRef(*producer).starts_with("LLVM22.1");
}

ModuleOrError parse(MemoryBufferRef file, const Arguments &arguments, LLVMContext &context) {
  StringRef name = file.getBufferIdentifier(), contents = file.getBuffer();
  auto layout = [&](StringRef triple, StringRef given) { return inferLayout(arguments, triple, given); };
  if (identify_magic(contents) == file_magic::bitcode) {
    ModuleOrError module = getLazyBitcodeModule(file, context, false, false, ParserCallbacks(layout));
    if (!module)
      return unreadable(name, module.takeError());
    // Debug information can only be checked, and stripped, as a whole.
    if (!paysToReadLazily(file, arguments) || (*module)->getNamedMetadata("llvm.dbg.cu"))
      if (Error error = (*module)->materializeAll())
        return unreadable(name, std::move(error));
    return module;
  }

  contents.consume_front("\xEF\xBB\xBF"); // A byte order mark.
  auto module = std::make_unique<Module>(name, context);
  SMDiagnostic problem;
  if (!parseAssemblyInto({contents, name}, module.get(), nullptr, problem, nullptr, layout))
    return module;
  if (const char *advice = adviceFor(file))
    return createStringError(name + ": " + advice);
  std::string message;
  raw_string_ostream out(message);
  problem.print(nullptr, out, /*ShowColors=*/false, /*ShowKindLabel=*/false);
  return createStringError(StringRef(message).rtrim());
}

/// A quick test for debug information, which saves most modules a walk over every instruction.
bool hasDebugInfo(const Module &module) {
  return module.getNamedMetadata("llvm.dbg.cu") ||
         any_of(module, [](const Function &fn) { return fn.getMetadata(LLVMContext::MD_dbg); });
}

/// Rejects a broken module, but only strips debug information that is broken or of another version.
Error check(Module &module, const Arguments &arguments) {
  unsigned version = getDebugMetadataVersionFromModule(module);
  if (version != DEBUG_METADATA_VERSION && hasDebugInfo(module) && StripDebugInfo(module))
    module.getContext().diagnose(DiagnosticInfoDebugMetadataVersion(module, version));
  if (arguments.disableVerify)
    return Error::success();

  std::string problems;
  raw_string_ostream out(problems);
  bool hasBrokenDebugInfo = false;
  if (verifyModule(module, &out, &hasBrokenDebugInfo)) {
    auto broken = find_if(module, [](const Function &fn) { return !fn.empty() && verifyFunction(fn); });
    std::string what = broken == module.end() ? "the module" : "function '" + broken->getName().str() + "'";
    return createStringError(module.getModuleIdentifier() + ": " + what +
                             " is not valid: " + StringRef(problems).rtrim());
  }
  if (hasBrokenDebugInfo) {
    errs() << problems;
    module.getContext().diagnose(DiagnosticInfoIgnoringInvalidDebugMetadata(module));
    StripDebugInfo(module);
  }
  return Error::success();
}

/// As in opt, a function keeps a processor of its own, and later features override earlier ones.
void applyTarget(Module &module, const Arguments &arguments) {
  if (!arguments.triple.empty())
    module.setTargetTriple(Triple(Triple::normalize(arguments.triple)));
  for (Function &fn : module) {
    if (!arguments.cpu.empty() && !fn.hasFnAttribute("target-cpu"))
      fn.addFnAttr("target-cpu", arguments.cpu);
    if (!arguments.features.empty()) {
      StringRef own = fn.getFnAttribute("target-features").getValueAsString();
      fn.addFnAttr("target-features", (own + (own.empty() ? "" : ",") + arguments.features).str());
    }
  }
}

} // namespace

Input::Input() = default;
Input::~Input() = default;

Error Input::read(const Arguments &arguments, LLVMContext &context) {
  if (!arguments.triple.empty() &&
      Triple(Triple::normalize(arguments.triple)).getArch() == Triple::UnknownArch)
    return createStringError("unknown architecture in '-mtriple=" + arguments.triple + "'");
  ErrorOr<std::unique_ptr<MemoryBuffer>> opened = MemoryBuffer::getFileOrSTDIN(arguments.input);
  if (!opened)
    return createStringError("cannot read '" + arguments.input + "': " + opened.getError().message());
  file = std::move(*opened);

  keepReadersFromVerifying();
  ModuleOrError parsed = parse(*file, arguments, context);
  if (!parsed)
    return parsed.takeError();
  contents = parsed->release(); // The process ends soon, and freeing a module piece by piece takes long.
  applyTarget(*contents, arguments);
  if (isLazy() && !arguments.disableVerify) {
    verifier.reset(createVerifierPass());
    verifier->doInitialization(*contents);
  }
  return check(*contents, arguments);
}

bool Input::isLazy() const { return !contents->isMaterialized(); }

void Input::loadBody(llvm::Function &fn) {
  if (Error error = fn.materialize())
    giveUp(toString(unreadable(contents->getModuleIdentifier(), std::move(error))));
  if (fn.getSubprogram()) // It belongs to no compile unit.
    stripDebugInfo(fn);
  if (!verifier)
    return;
  // Unlike `verifyFunction`, the pass remembers the metadata that it has checked. It prints what is wrong,
  // and tells its caller only by a fatal error.
  ScopedFatalErrorHandler handler(
      [](void *broken, const char *, bool) {
        const auto &fn = *static_cast<llvm::Function *>(broken);
        giveUp(fn.getParent()->getModuleIdentifier() + ": function '" + fn.getName() +
               "' is not valid, as shown above");
      },
      &fn);
  // The reader has checked the type tags, and the verifier is several times slower on an instruction that has
  // one.
  SmallVector<std::pair<Instruction *, MDNode *>, 64> tags;
  for (Instruction &inst : instructions(fn)) {
    if (MDNode *tag = inst.getMetadata(LLVMContext::MD_tbaa)) {
      tags.emplace_back(&inst, tag);
      inst.setMetadata(LLVMContext::MD_tbaa, nullptr);
    }
  }
  verifier->runOnFunction(fn);
  for (auto [inst, tag] : tags)
    inst->setMetadata(LLVMContext::MD_tbaa, tag);
}

Error Input::finishReading() {
  if (Error error = contents->materializeAll())
    return unreadable(contents->getModuleIdentifier(), std::move(error));
  return Error::success();
}

} // namespace hone
