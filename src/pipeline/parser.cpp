// Parses `-passes=`:
//
//   list    = element, separated or ended by ","
//   element = name [ "<" parameter, separated by ";" ">" ] [ "(" list ")" ]
//
// A pass in the list of an outer level gets the adaptors that it needs, and shares them with its neighbours.
#include "pipeline/pipeline.h"
#include "support/unknown_name.h"

#include "llvm/ADT/StringExtras.h"

#include <mutex>

namespace hone {
namespace {

using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

/// Bounds the recursion of the parser, and of all that walks its result.
constexpr unsigned MaxNesting = 32;
constexpr unsigned UsualListLength = 16;

constexpr StringRef OptLevelNames[] = {"O0", "O1", "O2", "O3", "Os", "Oz"};
constexpr StringRef AdaptorNames[] = {"module", "cgscc", "function", "loop", "loop-mssa", "devirt"};

const Pass *findPass(StringRef name) {
  const Pass *found = llvm::find_if(allPasses(), [&](const Pass &pass) { return pass.name == name; });
  return found == allPasses().end() ? nullptr : found;
}

Error unknownPass(StringRef name) {
  SmallVector<StringRef> known = {"default"};
  for (const Pass &pass : allPasses())
    known.push_back(pass.name);
  return unknownName("pass", name, known);
}

Error unknownParameter(const Pass &pass, StringRef name) {
  std::vector<std::string> known(pass.ignoredParameters.begin(), pass.ignoredParameters.end());
  for (const Parameter &parameter : pass.parameters) {
    known.push_back(parameter.name.str());
    if (!parameter.isNumber)
      known.push_back("no-" + parameter.name.str());
  }
  return unknownName(pass.name + " parameter", name, known);
}

bool endsName(char c) { return llvm::isSpace(c) || c == ',' || c == '(' || c == ')' || c == '<' || c == '>'; }

void setArgument(Step &step, size_t index, unsigned value) {
  ArrayRef<Parameter> parameters = step.pass->parameters;
  step.arguments[index] = parameters[index].isNumber ? value : value != 0;
  for (size_t other = 0; other < parameters.size(); ++other)
    if (value != 0 && parameters[other].name == parameters[index].excludes)
      step.arguments[other] = 0;
}

Error parseArgument(Step &step, StringRef text) {
  const Pass &pass = *step.pass;
  auto [name, digits] = text.split('=');
  StringRef positive = name;
  positive.consume_front("no-");
  if (llvm::is_contained(pass.ignoredParameters, positive))
    return Error::success();
  for (auto [index, parameter] : llvm::enumerate(pass.parameters)) {
    if (parameter.name != (parameter.isNumber ? name : positive))
      continue;
    unsigned value = name == positive;
    if (parameter.isNumber ? digits.getAsInteger(10, value) : text != name)
      return createStringError("the parameter '" + name + "' of '" + pass.name + "' takes " +
                               (parameter.isNumber ? "a number, as in '" + name.str() + "=4'" : "no value"));
    setArgument(step, index, value);
    return Error::success();
  }
  return unknownParameter(pass, name);
}

/// Adds `step` to `list`, within the adaptors that it needs there.
Error append(Step &list, Step &&step) {
  if (step.level < list.level)
    return createStringError("'" + (step.pass ? step.pass->name : levelName(step.level)) + "' works on a " +
                             levelName(step.level) + ", so it cannot run inside " + levelName(list.level) +
                             "(...)");
  bool isPlainAdaptor = !step.pass && !step.devirtLimit;
  if (isPlainAdaptor && step.level == list.level) {
    list.usesMemorySsa |= step.usesMemorySsa;
    llvm::move(step.steps, std::back_inserter(list.steps));
    return Error::success();
  }
  Level inner = list.level == Level::Function ? Level::Loop : std::min(step.level, Level::Function);
  if (step.level == (isPlainAdaptor ? inner : list.level)) {
    list.steps.push_back(std::move(step));
    return Error::success();
  }
  if (list.steps.empty() || !list.steps.back().isImplicit || list.steps.back().level != inner)
    list.steps.push_back({.level = inner, .isImplicit = true});
  return append(list.steps.back(), std::move(step));
}

Error appendAll(Step &list, std::vector<Step> steps) {
  list.steps.reserve(steps.size());
  for (Step &step : steps)
    if (Error error = append(list, std::move(step)))
      return error;
  return Error::success();
}

class Parser {
public:
  Parser(StringRef text, ArrayRef<PassFlag> flags, bool isLevel)
      : whole(text), rest(text), flags(flags), isLevel(isLevel) {}

  Expected<Step> parse() {
    std::vector<Step> steps;
    if (Error error = parseList(steps, 0))
      return error;
    if (!rest.empty())
      return expected("','");
    // As in opt, a pipeline that starts with a cgscc pass runs bottom-up as a whole.
    bool isBottomUp = !steps.empty() && steps[0].pass && steps[0].level == Level::Cgscc &&
                      llvm::none_of(steps, [](const Step &step) { return step.level == Level::Module; });
    Step list = {.level = isBottomUp ? Level::Cgscc : Level::Module}, root;
    if (Error error = appendAll(list, std::move(steps)))
      return error;
    llvm::cantFail(append(root, std::move(list)));
    return root;
  }

private:
  void skipSpace() { rest = rest.drop_while(llvm::isSpace); }

  bool accept(char c) {
    skipSpace();
    return rest.consume_front(StringRef(&c, 1));
  }

  Error expected(const char *what) const {
    std::string where = rest.empty() ? "the end" : "column " + std::to_string(whole.size() - rest.size() + 1);
    return createStringError(llvm::Twine("expected ") + what + " at " + where + " of the pipeline");
  }

  Error parseList(std::vector<Step> &steps, unsigned depth) {
    if (depth > MaxNesting)
      return createStringError("the pipeline is nested more than " + llvm::Twine(MaxNesting) + " deep");
    steps.reserve(UsualListLength);
    do {
      skipSpace();
      if (rest.empty() || rest.front() == ')')
        break;
      if (Error error = parseElement(steps, depth))
        return error;
    } while (accept(','));
    return Error::success();
  }

  Error parseElement(std::vector<Step> &steps, unsigned depth) {
    StringRef name = rest.take_front(llvm::find_if(rest, endsName) - rest.begin());
    if (name.empty())
      return expected("the name of a pass");
    rest = rest.drop_front(name.size());
    StringRef parameters;
    if (accept('<')) {
      parameters = rest.take_front(rest.find('>'));
      rest = rest.drop_front(parameters.size());
      if (!accept('>'))
        return expected("'>'");
    }
    // Analyses are computed when a pass asks for them, so these have nothing to do.
    if ((name == "require" || name == "invalidate") && !parameters.empty())
      return Error::success();

    Expected<Step> step = accept('(')         ? parseAdaptor(name, parameters, depth)
                          : name == "default" ? expandLevel(parameters)
                                              : makePass(name, parameters);
    if (!step)
      return step.takeError();
    steps.push_back(std::move(*step));
    return Error::success();
  }

  Expected<Step> parseAdaptor(StringRef name, StringRef parameters, unsigned depth) {
    if (!llvm::is_contained(AdaptorNames, name))
      return unknownName("adaptor", name, AdaptorNames);
    Step adaptor = {.usesMemorySsa = name == "loop-mssa"};
    for (Level level : {Level::Cgscc, Level::Function, Level::Loop})
      if (name.starts_with(levelName(level)))
        adaptor.level = level;
    if (name == "devirt") {
      adaptor.level = Level::Cgscc;
      if (parameters.getAsInteger(10, adaptor.devirtLimit.emplace()))
        return createStringError("'devirt' takes a number, as in 'devirt<4>(...)'");
    } else if (!parameters.empty()) {
      // These only tune LLVM's cache of analyses.
      constexpr StringRef Ignored[] = {"eager-inv", "no-rerun"};
      for (StringRef parameter : llvm::split(parameters, ';'))
        if (!llvm::is_contained(Ignored, parameter))
          return unknownName(name + " parameter", parameter, Ignored);
    }

    std::vector<Step> steps;
    if (Error error = parseList(steps, depth + 1))
      return error;
    if (!accept(')'))
      return expected("',' or ')'");
    if (Error error = appendAll(adaptor, std::move(steps)))
      return error;
    return adaptor;
  }

  Expected<Step> expandLevel(StringRef name) const {
    const auto *found = llvm::find(OptLevelNames, name);
    if (found == std::end(OptLevelNames))
      return createStringError("unknown level 'default<" + name + ">'; the levels are " +
                               llvm::join(ArrayRef(OptLevelNames), ", "));
    LevelOptions options;
    for (auto [flag, member] : LevelFlags)
      options.*member = isOn(flag, options.*member);
    return Parser(levelPipeline(static_cast<OptLevel>(found - OptLevelNames), options), flags, true).parse();
  }

  bool isOn(StringRef flagName, bool byDefault = false) const {
    for (const PassFlag &flag : llvm::reverse(flags))
      if (flag.name == flagName)
        return flag.value != 0;
    return byDefault;
  }

  Expected<Step> makePass(StringRef name, StringRef parameters) const {
    if (llvm::is_contained(AdaptorNames, name))
      return expected("'('");
    const Pass *pass = findPass(name);
    if (!parameters.empty() && (name == "print" || name == "verify")) {
      std::string fullName = (name + "<" + std::exchange(parameters, "") + ">").str();
      if (pass = findPass(fullName); !pass)
        return unknownPass(fullName);
    }
    if (!pass)
      return unknownPass(name);
    if (isLevel && !flags.empty())
      for (const Pass &other : allPasses())
        if (other.replacedPass == name && isOn(other.replacingFlag))
          pass = &other, parameters = "";

    Step step = {.level = pass->level, .pass = pass};
    step.arguments.reserve(pass->parameters.size());
    for (const Parameter &parameter : pass->parameters)
      step.arguments.push_back(parameter.defaultValue);
    for (const PassFlag &flag : flags)
      for (auto [index, parameter] : llvm::enumerate(pass->parameters))
        if (parameter.flag == flag.name)
          setArgument(step, index, flag.value);
    if (!parameters.empty())
      for (StringRef parameter : llvm::split(parameters, ';'))
        if (Error error = parseArgument(step, parameter.trim()))
          return error;
    step.action = pass->bind(step.arguments);
    return step;
  }

  StringRef whole, rest;
  ArrayRef<PassFlag> flags;
  bool isLevel; ///< Whether the text is that of an -O level.
};

bool doTheSame(const Step &a, const Step &b) {
  return a.pass == b.pass && a.arguments == b.arguments && std::ranges::equal(a.steps, b.steps, doTheSame);
}

/// `firsts` holds the first step of each identity.
void assignIdentities(Step &step, SmallVectorImpl<const Step *> &firsts) {
  if (step.pass || step.level == Level::Loop) {
    auto isSame = [&](const Step *first) { return doTheSame(*first, step); };
    step.identity = llvm::find_if(firsts, isSame) - firsts.begin();
    if (step.identity == firsts.size() && firsts.size() < Step::MaxIdentities)
      firsts.push_back(&step);
  }
  for (Step &inner : step.steps)
    assignIdentities(inner, firsts);
}

Expected<Pipeline> parseText(StringRef text, ArrayRef<PassFlag> flags) {
  Expected<Step> root = Parser(text, flags, false).parse();
  if (!root)
    return root.takeError();
  SmallVector<const Step *, Step::MaxIdentities> firsts;
  assignIdentities(*root, firsts);
  return std::make_shared<const Step>(std::move(*root));
}

/// Null unless `text` is just an -O level. Each is parsed only once, since that takes as long as optimizing a
/// small function.
Pipeline plainLevel(StringRef text) {
  static std::array<std::pair<std::once_flag, Pipeline>, std::size(OptLevelNames)> levels;
  StringRef name = text;
  if (name.consume_front("default<") && name.consume_back(">")) {
    for (auto [known, level] : llvm::zip(OptLevelNames, levels)) {
      if (name != known)
        continue;
      std::call_once(level.first, [&] { level.second = llvm::cantFail(parseText(text, {})); });
      return level.second;
    }
  }
  return nullptr;
}

} // namespace

Expected<Pipeline> parsePipeline(const OptimizeOptions &options) {
  for (const PassFlag &flag : options.flags)
    if (std::vector<std::string> known = globalFlags(); !llvm::is_contained(known, flag.name))
      return unknownName("flag", flag.name, known);
  for (const std::string &name : options.printAfter)
    if (!findPass(name))
      return unknownPass(name);
  if (Pipeline level = options.flags.empty() ? plainLevel(options.pipeline) : nullptr)
    return level;
  return parseText(options.pipeline, options.flags);
}

} // namespace hone
