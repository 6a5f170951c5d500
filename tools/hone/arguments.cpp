#include "arguments.h"

#include "support/unknown_name.h"

#include "llvm/ADT/StringExtras.h"

#include <functional>

namespace hone {

const char *const Help = R"(hone optimizes LLVM IR. It takes opt's flags.

usage: hone [options] [input.ll | input.bc]      (default: standard input)

  -O0 -O1 -O2 -O3 -Os -Oz   optimize at this level
  -passes=PIPELINE          or run these passes: 'sroa,gvn<no-pre>,loop(licm)'
  -o FILE                   write to FILE (default: standard output)
  -S                        write text, not bitcode
  -disable-output           write nothing
  -j N                      use at most N threads (default: all cores)
  -mtriple=T -mcpu=C -mattr=+A,-B   choose the target

  -print-passes             list the passes, their parameters and their flags
  -print-pipeline-passes    print the pipeline in full, and stop
  -print-changed            print each change (or -print-after=PASS,...)
  -pass-remarks=REGEX       say what passes did (also -missed=, -analysis=)
  -pass-remarks-output=FILE write all remarks as YAML
  -stats -time-passes       count what passes did; time them
  -report=FILE.html         write times, remarks and changes as one page
  -verify-each              check the IR after every pass
  -disable-verify           trust the input
  -opt-bisect-limit=N       run only the first N passes
  -plugin-path -link-flag   print the plugin's path, or its flag for linking
  -help -version            docs/command.md has the rest
)";

namespace {

using llvm::createStringError;
using llvm::Error;
using llvm::StringRef;

using Setter = std::function<Error(StringRef value)>;

struct Option {
  std::string name;
  bool needsValue; ///< Then the next word is the value, if there is no "=".
  Setter set;
  bool mayTakeNumber = false; ///< Then the next word is the value, if it is a number.
};

std::optional<bool> parseBool(StringRef text) {
  if (text.empty() || text == "1" || text.equals_insensitive("true"))
    return true;
  if (text == "0" || text.equals_insensitive("false"))
    return false;
  return std::nullopt;
}

Error badValue(StringRef value, const char *wanted) {
  return createStringError(llvm::Twine("takes ") + wanted + ", not '" + value + "'");
}

/// An option that takes any value.
template <typename Set> Option plain(const char *name, bool needsValue, Set set) {
  return {name, needsValue, [set](StringRef value) {
            set(value);
            return Error::success();
          }};
}

Option text(const char *name, std::string &target) {
  return plain(name, true, [&target](StringRef value) { target = value; });
}

Option toggle(const char *name, bool &target) {
  return {name, false, [&target](StringRef value) -> Error {
            std::optional<bool> on = parseBool(value);
            if (!on)
              return badValue(value, "true or false");
            target = *on;
            return Error::success();
          }};
}

class Parser {
public:
  llvm::Expected<OptimizeOptions> parseOptimizerOptions(llvm::ArrayRef<const char *> words) && {
    result.options = {.pipeline = ""};
    std::vector<Option> options = optimizerOptions();
    while (!words.empty())
      if (StringRef word = words.consume_front(); Error error = parseOption(options, word, words))
        return error;
    return std::move(result.options);
  }

  llvm::Expected<Arguments> parse(llvm::ArrayRef<const char *> words) && {
    std::vector<Option> options = optimizerOptions();
    llvm::append_range(options, commandOptions());
    bool hasInput = false, optionsEnded = false;
    while (!words.empty()) {
      StringRef word = words.consume_front();
      if (optionsEnded || word == "-" || !word.starts_with("-")) {
        if (std::exchange(hasInput, true))
          return createStringError("hone takes one input, but got '" + result.input + "' and '" + word + "'");
        result.input = word;
      } else if (word == "--") {
        optionsEnded = true;
      } else if (Error error = parseOption(options, word, words)) {
        return error;
      }
    }
    return std::move(result);
  }

private:
  static Error parseOption(llvm::ArrayRef<Option> options, StringRef word,
                           llvm::ArrayRef<const char *> &following) {
    auto [name, value] = word.drop_front(word.starts_with("--") ? 1 : 0).split('=');
    bool hasValue = word.contains('=');
    if (!hasValue && name.size() > 2 && name.starts_with("-j") && llvm::isDigit(name[2])) {
      value = name.drop_front(2);
      name = "-j";
      hasValue = true;
    }
    const Option *option = llvm::find_if(options, [&](const Option &known) { return known.name == name; });
    if (option == options.end())
      return unknownName("option", name, llvm::map_range(options, std::mem_fn(&Option::name)));
    bool numberFollows = !following.empty() && llvm::all_of(StringRef(following[0]), llvm::isDigit);
    if (!hasValue && (option->needsValue || (option->mayTakeNumber && numberFollows))) {
      if (following.empty())
        return createStringError("'" + name + "' needs a value");
      value = following.consume_front();
    }
    if (Error error = option->set(value))
      return createStringError("'" + name + "' " + toString(std::move(error)));
    return Error::success();
  }

  Error setPipeline(const std::string &pipeline) {
    if (std::exchange(hasPipeline, true) && result.options.pipeline != pipeline)
      return createStringError("gives a second pipeline; join the two, as in -passes='" +
                               result.options.pipeline + "," + pipeline + "'");
    result.options.pipeline = pipeline;
    return Error::success();
  }

  Error setThreads(StringRef value) {
    if (value.getAsInteger(10, result.options.threads))
      return badValue(value, "a number");
    return Error::success();
  }

  Error setBisectLimit(StringRef value) {
    // As in opt, -1 lists the passes and runs them all.
    if (value == "-1")
      result.options.bisectLimit = ~0U;
    else if (value.getAsInteger(10, result.options.bisectLimit.emplace()))
      return badValue(value, "a number");
    return Error::success();
  }

  Error setPassFlag(const std::string &name, StringRef value) {
    unsigned number = 0;
    if (std::optional<bool> on = parseBool(value))
      number = *on;
    else if (value.getAsInteger(10, number))
      return badValue(value, "true, false or a number");
    result.options.flags.push_back({name, number});
    return Error::success();
  }

  /// What only the command can do: a plugin's host reads, writes, and shows remarks.
  std::vector<Option> commandOptions() {
    RemarkArguments &remarks = result.remarks;
    return {
        text("-o", result.output),
        toggle("-S", result.writesText),
        toggle("-disable-output", result.disableOutput),
        toggle("-disable-verify", result.disableVerify),
        text("-mtriple", result.triple),
        text("-mcpu", result.cpu),
        plain("-mattr", true,
              [this](StringRef value) {
                result.features += (result.features.empty() ? "" : ",") + value.str();
              }),
        text("-pass-remarks", remarks.passed),
        text("-pass-remarks-missed", remarks.missed),
        text("-pass-remarks-analysis", remarks.analysis),
        text("-pass-remarks-output", remarks.output),
        text("-pass-remarks-filter", remarks.filter),
        text("-pass-remarks-format", remarks.format),
        toggle("-print-passes", result.printPasses),
        toggle("-print-pipeline-passes", result.printPipeline),
        text("-report", result.reportFile),
        plain("-report-function", true,
              [this](StringRef name) { result.options.reportFunctions.push_back(name.str()); }),
        toggle("-time-trace", result.writesTimeTrace),
        text("-time-trace-file", result.timeTraceFile),
        toggle("-plugin-path", result.printPluginPath),
        toggle("-link-flag", result.printLinkFlag),
        toggle("-help", result.printHelp),
        toggle("-h", result.printHelp),
        toggle("-version", result.printVersion),
    };
  }

  std::vector<Option> optimizerOptions() {
    OptimizeOptions &optimize = result.options;
    Setter passes = [this](StringRef value) { return setPipeline(value.str()); };
    std::vector<Option> options = {
        {"-passes", true, passes},
        {"-p", true, passes},
        {"-j", true, [this](StringRef value) { return setThreads(value); }},
        plain("-print-after", true,
              [&optimize](StringRef value) {
                for (StringRef name : llvm::split(value, ','))
                  optimize.printAfter.push_back(name.str());
              }),
        toggle("-print-after-all", optimize.printAfterAll),
        toggle("-print-changed", optimize.printChanged),
        toggle("-stats", optimize.statistics),
        toggle("-time-passes", optimize.timePasses),
        toggle("-verify-each", optimize.verifyEach),
        toggle("-force-round-trip", optimize.forceRoundTrip),
        {"-opt-bisect-limit", true, [this](StringRef value) { return setBisectLimit(value); }},
    };
    for (std::string level : {"O0", "O1", "O2", "O3", "Os", "Oz"})
      options.push_back({"-" + level, false, [this, level](StringRef value) {
                           return value.empty() ? setPipeline("default<" + level + ">")
                                                : badValue(value, "no value");
                         }});
    for (const std::string &name : passFlagNames())
      options.push_back(
          {"-" + name, false, [this, name](StringRef value) { return setPassFlag(name, value); }, true});
    return options;
  }

  Arguments result;
  bool hasPipeline = false;
};

} // namespace

llvm::Expected<Arguments> parseArguments(llvm::ArrayRef<const char *> words) { return Parser().parse(words); }

llvm::Expected<OptimizeOptions> parseOptimizerOptions(llvm::ArrayRef<const char *> words) {
  return Parser().parseOptimizerOptions(words);
}

} // namespace hone
