// The `hone` command: reads a module, hands it to `hone::optimize`, and writes it. See docs/command.md.
#include "input.h"
#include "output_file.h"
#include "plugin_flags.h"
#include "progress.h"
#include "remarks.h"

#include "support/crash_note.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

#include <list>

using namespace llvm;

namespace hone {
namespace {

constexpr size_t OutputBufferBytes = 64 << 10;

#ifdef NDEBUG
constexpr bool HasAssertions = false;
#else
constexpr bool HasAssertions = true;
#endif

Error verifyOutput(const Module &module, StringRef command) {
  std::string problems;
  if (raw_string_ostream out(problems); verifyModule(module, &out))
    return createStringError("internal error: the output is not valid: " + StringRef(problems).rtrim() +
                             "\n" + CommandNote::Lead + command);
  return Error::success();
}

/// As in opt, the trace is named after the output by default.
std::string timeTracePath(const Arguments &arguments) {
  if (!arguments.timeTraceFile.empty() || !arguments.writesTimeTrace)
    return arguments.timeTraceFile;
  return (arguments.output == "-" ? "out" : arguments.output) + ".time-trace";
}

Error optimizeAndReport(Input &input, const Arguments &arguments) {
  OptimizeOptions options = arguments.options;
  if (!options.reportFunctions.empty() && arguments.reportFile.empty())
    return createStringError("'-report-function' needs '-report=FILE.html'");
  std::list<OutputFile> files;
  for (const auto &[path, stream] :
       {std::pair(arguments.reportFile, &options.report), {timeTracePath(arguments), &options.timeTrace}}) {
    if (path.empty())
      continue;
    if (Error error = files.emplace_back().open(path))
      return error;
    *stream = &files.back().stream();
  }
  ProgressLine progress;
  if (sys::Process::StandardErrIsDisplayed())
    options.onProgress = [&](const Progress &now) { progress.update(now); };

  Module &module = input.module();
  auto loadBody = [&](llvm::Function &fn) { input.loadBody(fn); };
  auto checkBody = [&](llvm::Function &fn) { input.checkBody(fn); };
  auto run = [&] {
    return input.isLazy() ? optimize(module, options, loadBody, checkBody) : optimize(module, options);
  };
  if (Error error = withRemarks(arguments.remarks, module.getContext(), run))
    return error;
  for (OutputFile &file : files)
    if (Error error = file.commit())
      return error;
  return Error::success();
}

Error optimizeFile(const Arguments &arguments) {
  if (arguments.input == "-" && sys::Process::StandardInIsUserInput())
    return createStringError("no input; name a file or pipe one in, or try 'hone -help'");
  // The process ends soon, and freeing a module piece by piece takes long.
  auto *context = new LLVMContext;
  BuryPointer(context);
  Input input;
  if (Error error = input.read(arguments, *context))
    return error;
  Module &module = input.module();

  OutputFile output;
  if (!arguments.disableOutput) {
    if (Error error = output.open(arguments.output))
      return error;
    if (!arguments.writesText && output.stream().is_displayed())
      return createStringError("bitcode would garble the terminal; use -S for text, or -o FILE");
    output.stream().SetBufferSize(OutputBufferBytes);
  }
  if (Error error = optimizeAndReport(input, arguments))
    return error;
  if (Error error = input.finishReading())
    return error;
  if (arguments.options.verifyEach || (HasAssertions && !arguments.disableVerify))
    if (Error error = verifyOutput(module, arguments.options.command))
      return error;
  if (arguments.disableOutput)
    return Error::success();

  if (arguments.writesText)
    module.print(output.stream(), nullptr);
  else
    WriteBitcodeToFile(module, output.stream());
  return output.commit();
}

Error printLine(Expected<std::string> line) {
  if (line)
    outs() << *line << '\n';
  return line.takeError();
}

Error run(ArrayRef<const char *> words) {
  std::string command = join(map_to_vector(words, quoteForShell), " ");
  handleFaults(command);
  Expected<Arguments> arguments = parseArguments(words.drop_front());
  if (!arguments)
    return arguments.takeError();
  arguments->options.command = command;
  // A mistyped pipeline is reported before any input is waited for.
  if (Error error = checkOptions(arguments->options))
    return error;

  if (arguments->printPluginPath || arguments->printLinkFlag)
    return printLine(arguments->printLinkFlag ? linkFlag(words[0]) : pluginPath(words[0]));
  if (arguments->printHelp)
    outs() << Help;
  else if (arguments->printVersion)
    outs() << "hone " HONE_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  else if (arguments->printPasses)
    printPasses(outs());
  else if (arguments->printPipeline)
    outs() << cantFail(expandPipeline(arguments->options)) << '\n';
  else
    return optimizeFile(*arguments);
  outs().flush();
  std::error_code cause = outs().error();
  outs().clear_error();
  return cause ? createStringError("cannot write to standard output: " + cause.message()) : Error::success();
}

} // namespace
} // namespace hone

int main(int argc, const char **argv) {
  Error error = hone::run({argv, argv + argc});
  int status = error ? EXIT_FAILURE : EXIT_SUCCESS;
  if (error)
    WithColor::error(errs(), "hone") << toString(std::move(error)) << '\n';
  remove_fatal_error_handler(); // If standard error could not be written, that is no internal error.
  return status;
}
