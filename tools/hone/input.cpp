#include "input.h"

#include "lazy_verifier.h"
#include "nesting.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace hone {
namespace {

using ModuleOrError = Expected<std::unique_ptr<Module>>;

constexpr uint64_t MaxInputGiB = 4, MaxInputBytes = MaxInputGiB << 30;
/// Reading may take this much memory, and this much more for each byte of the input.
constexpr uint64_t ReadingBytes = uint64_t{2} << 30, ReadingBytesPerByte = 256;
constexpr unsigned MaxTypeDepth = 10'000;
/// A longer line is not shown with its syntax error.
constexpr size_t MaxShownColumns = 500;

/// A pipe or a device may never end, so its size is checked while it is read.
Expected<std::unique_ptr<MemoryBuffer>> readFile(StringRef path) {
  namespace fs = sys::fs;
  auto tooLarge = [] {
    return createStringError("it is larger than the limit of " + Twine(MaxInputGiB) + " GiB");
  };
  if (uint64_t size = 0; path != "-" && fs::is_regular_file(path) && !fs::file_size(path, size)) {
    if (size > MaxInputBytes)
      return tooLarge();
    return errorOrToExpected(MemoryBuffer::getFile(path));
  }
  Expected<fs::file_t> stream = path == "-" ? fs::getStdinHandle() : fs::openNativeFileForRead(path);
  if (!stream)
    return stream.takeError();
  SmallString<0> contents;
  for (std::array<char, fs::DefaultReadChunkSize> chunk;;) {
    Expected<size_t> count = fs::readNativeFile(*stream, chunk);
    if (!count)
      return count.takeError();
    if (*count == 0)
      return MemoryBuffer::getMemBufferCopy(contents, path == "-" ? "<stdin>" : path);
    if (contents.size() + *count > MaxInputBytes)
      return tooLarge();
    contents.append(StringRef(chunk.data(), *count));
  }
}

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
  // Zeros pass for the header of a COFF file.
  if (identify_magic(file.getBuffer()) != file_magic::unknown && !file.getBuffer().ltrim('\0').empty())
    return "this is an object file or another binary, not LLVM IR; compile with -emit-llvm";
  if (file.getBuffer().contains('\0'))
    return "this is neither bitcode nor text; it may be damaged or compressed";
  return nullptr;
}

Error unreadable(StringRef name, Error cause) {
  return createStringError(
      name + ": cannot read the bitcode: it is cut short or damaged: " + toString(std::move(cause)));
}

/// `version` starts with the version of the LLVM that wrote the file, if that is known.
Error refuseIfNewer(StringRef name, StringRef version) {
  unsigned major = 0;
  if (version.consumeInteger(10, major) || major <= LLVM_VERSION_MAJOR)
    return Error::success();
  return createStringError(name + ": this is IR of LLVM " + Twine(major) + ", and hone reads that of LLVM " +
                           Twine(LLVM_VERSION_MAJOR) + " and older");
}

Error syntaxError(MemoryBufferRef file, const SMDiagnostic &problem) {
  StringRef name = file.getBufferIdentifier();
  if (const char *advice = adviceFor(file))
    return createStringError(name + ": " + advice);
  std::string message;
  raw_string_ostream out(message);
  problem.print(nullptr, out, /*ShowColors=*/false, /*ShowKindLabel=*/false);
  bool showsLine = problem.getLineContents().size() <= MaxShownColumns;
  return joinErrors(
      refuseIfNewer(name, file.getBuffer().rsplit("clang version ").second),
      createStringError(showsLine ? StringRef(message).rtrim() : StringRef(message).split('\n').first));
}

ModuleOrError parse(MemoryBufferRef file, const Arguments &arguments, LLVMContext &context) {
  StringRef name = file.getBufferIdentifier(), contents = file.getBuffer();
  auto layout = [&](StringRef triple, StringRef given) { return inferLayout(arguments, triple, given); };
  if (identify_magic(contents) == file_magic::bitcode) {
    std::string producer = expectedToOptional(getBitcodeProducerString(file)).value_or("");
    StringRef version = StringRef(producer).split("LLVM").second;
    // The reader skips some records that it does not know, so newer bitcode might be misread in silence.
    if (Error error = refuseIfNewer(name, version))
      return error;
    ModuleOrError module = getLazyBitcodeModule(file, context, false, false, ParserCallbacks(layout));
    if (!module)
      return unreadable(name, module.takeError());
    // Older bitcode is upgraded as a whole.
    if (!rewritesEverything(arguments.options) || !version.starts_with("22.1"))
      if (Error error = (*module)->materializeAll())
        return unreadable(name, std::move(error));
    return module;
  }

  contents.consume_front("\xEF\xBB\xBF"); // A byte order mark.
  if (hasChainOfTypes(contents, MaxTypeDepth))
    return createStringError(name + ": types are nested too deeply; the limit is " + Twine(MaxTypeDepth));
  auto module = std::make_unique<Module>(name, context);
  SMDiagnostic problem;
  // To the parser, a file of zeros is white space.
  if (contents.starts_with('\0') ||
      parseAssemblyInto({contents, name}, module.get(), nullptr, problem, nullptr, layout))
    return syntaxError(file, problem);
  return module;
}

/// A quick test for debug information, which saves most modules a walk over every instruction.
bool hasDebugInfo(const Module &module) {
  return module.getNamedMetadata("llvm.dbg.cu") ||
         any_of(module, [](const Function &fn) { return fn.getMetadata(LLVMContext::MD_dbg); });
}

void dropBrokenDebugInfo(Module &module) {
  module.getContext().diagnose(DiagnosticInfoIgnoringInvalidDebugMetadata(module));
  StripDebugInfo(module);
}

/// Rejects a broken module, but only strips debug information that is broken or of another version.
Error check(Module &module, const Arguments &arguments, LazyVerifier *verifier) {
  unsigned version = getDebugMetadataVersionFromModule(module);
  if (version != DEBUG_METADATA_VERSION && hasDebugInfo(module) && StripDebugInfo(module))
    module.getContext().diagnose(DiagnosticInfoDebugMetadataVersion(module, version));
  if (arguments.disableVerify)
    return Error::success();

  std::string problems;
  raw_string_ostream out(problems);
  bool hasBrokenDebugInfo = false;
  if (verifier ? verifier->findsModuleBroken(out, hasBrokenDebugInfo)
               : verifyModule(module, &out, &hasBrokenDebugInfo)) {
    auto broken = find_if(module, [](const Function &fn) { return !fn.empty() && verifyFunction(fn); });
    std::string what = broken == module.end() ? "the module" : "function '" + broken->getName().str() + "'";
    return createStringError(module.getModuleIdentifier() + ": " + what +
                             " is not valid: " + StringRef(problems).rtrim());
  }
  if (hasBrokenDebugInfo) {
    errs() << problems;
    dropBrokenDebugInfo(module);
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
  if (Error error = readFile(arguments.input).moveInto(file))
    return createStringError("cannot read '" + arguments.input + "': " + toString(std::move(error)));

  BlameInput blame(file->getBufferIdentifier());
  memoryCap.emplace(ReadingBytes + ReadingBytesPerByte * file->getBufferSize());
  keepReadersFromVerifying();
  ModuleOrError parsed = parse(*file, arguments, context);
  if (!parsed)
    return parsed.takeError();
  contents = parsed->release(); // The process ends soon, and freeing a module piece by piece takes long.
  applyTarget(*contents, arguments);
  if (isLazy() && !arguments.disableVerify)
    verifier = std::make_unique<LazyVerifier>(*contents);
  auto last = find_if(reverse(*contents), std::mem_fn(&llvm::Function::isMaterializable));
  lastBody = last == contents->rend() ? nullptr : &*last;
  Error error = check(*contents, arguments, verifier.get());
  if (!lastBody)
    memoryCap.reset();
  return error;
}

bool Input::isLazy() const { return !contents->isMaterialized(); }

void Input::loadBody(llvm::Function &fn) {
  BlameInput blame(file->getBufferIdentifier());
  if (Error error = fn.materialize())
    giveUp(toString(unreadable(contents->getModuleIdentifier(), std::move(error))));
  if (&fn == lastBody)
    memoryCap.reset();
  if (hasBrokenDebugInfo || (fn.getSubprogram() && !contents->getNamedMetadata("llvm.dbg.cu")))
    stripDebugInfo(fn);
}

void Input::checkBody(llvm::Function &fn) {
  BlameInput blame(file->getBufferIdentifier(), fn.getName());
  if (verifier && !fn.isDeclaration() && !verifier->verify(fn)) {
    hasBrokenDebugInfo = true;
    stripDebugInfo(fn);
  }
}

Error Input::finishReading() {
  BlameInput blame(file->getBufferIdentifier());
  if (Error error = contents->materializeAll())
    return unreadable(contents->getModuleIdentifier(), std::move(error));
  if (hasBrokenDebugInfo)
    dropBrokenDebugInfo(*contents);
  return Error::success();
}

} // namespace hone
