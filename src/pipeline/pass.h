// How a pass is described in the table of passes.cpp. Its signature gives its level. A pass with parameters
// takes a struct of options as its last argument, which is filled in once, when the pipeline is parsed.
#pragma once

#include "ir/context.h"

#include <functional>

namespace hone {

class LoopRound;

/// What a pass works on, from the outside in. (The -O levels are `OptLevel`.)
enum class Level : uint8_t { Module, Cgscc, Function, Loop };

/// A pass with its options bound. Only the member for its level is set.
struct Action {
  std::function<void(Module &, Context &)> onModule;
  std::function<void(Module &, ArrayRef<GlobalId> scc, Context &)> onScc;
  std::function<void(Function &, Context &)> onFunction;
  std::function<void(LoopRound &)> onLoops;
};

/// A switch is written `name` or `no-name`, and a number `name=N`.
struct Parameter {
  StringRef name;
  bool isNumber;
  unsigned defaultValue;
  StringRef flag;     ///< The global flag that changes the default, if any.
  StringRef excludes; ///< The switch that is turned off by turning this one on, if any.
};

struct Pass {
  StringRef name, description;
  Level level;
  /// Takes a value for each of `parameters`.
  std::function<Action(ArrayRef<unsigned>)> bind;
  std::vector<Parameter> parameters;

  bool isRequired = false, isBisected = true;
  bool erasesDeadFunctions = false;
  std::vector<StringRef> ignoredParameters;
  StringRef replacedPass, replacingFlag;
  void (*prepare)(Module &) = nullptr;
  void (*finish)(Global &, Context &) = nullptr;

  /// It runs on `optnone` functions too, and is never skipped or bisected away.
  Pass &&required() && {
    isRequired = true;
    isBisected = false;
    return std::move(*this);
  }
  /// The same, but bisection counts it, and sets `Context::doesOnlyWhatIsRequired` instead of skipping it.
  Pass &&requiredInPart() && {
    isRequired = true;
    return std::move(*this);
  }
  /// It accepts these parameters of LLVM's pass, which mean nothing to hone's.
  Pass &&ignoring(std::initializer_list<StringRef> names) && {
    ignoredParameters = names;
    return std::move(*this);
  }
  /// With the global `flag`, the -O levels run it in place of `other`.
  Pass &&replacing(StringRef other, StringRef flag) && {
    replacedPass = other;
    replacingFlag = flag;
    return std::move(*this);
  }
  /// For a cgscc pass: `hook` runs alone, before the bottom-up phase that holds the pass.
  Pass &&preparedBy(void (*hook)(Module &)) && {
    prepare = hook;
    return std::move(*this);
  }
  /// For a cgscc pass: `hook` runs on each function once its phase has made that final and frozen.
  Pass &&finishedBy(void (*hook)(Global &, Context &)) && {
    finish = hook;
    return std::move(*this);
  }
  /// For a cgscc pass: its phase erases each discardable function as soon as the last use has gone.
  Pass &&erasingDeadFunctions() && {
    erasesDeadFunctions = true;
    return std::move(*this);
  }
};

/// Ties a parameter to a member of a pass's options: a `bool` for a switch, an `unsigned` for a number.
template <typename Options> struct Member {
  Member(StringRef name, bool Options::*member, StringRef flag = {}, StringRef excludes = {})
      : name(name), flag(flag), excludes(excludes), toggle(member) {}
  Member(StringRef name, unsigned Options::*member, StringRef flag = {})
      : name(name), flag(flag), number(member) {}

  StringRef name, flag, excludes;
  bool Options::*toggle = nullptr;
  unsigned Options::*number = nullptr;
};

template <typename Run, typename... Options> constexpr Level levelOf() {
  if (std::is_invocable_v<Run, LoopRound &, const Options &...>)
    return Level::Loop;
  if (std::is_invocable_v<Run, Function &, Context &, const Options &...>)
    return Level::Function;
  return std::is_invocable_v<Run, Module &, Context &, const Options &...> ? Level::Module : Level::Cgscc;
}

template <Level level, typename Run> Action makeAction(Run run) {
  if constexpr (level == Level::Module)
    return {.onModule = run};
  else if constexpr (level == Level::Cgscc)
    return {.onScc = run};
  else if constexpr (level == Level::Function)
    return {.onFunction = run};
  else
    return {.onLoops = run};
}

/// A pass without parameters.
template <typename Run> Pass pass(StringRef name, StringRef description, Run run) {
  constexpr Level level = levelOf<Run>();
  return {name, description, level, [run](ArrayRef<unsigned>) { return makeAction<level>(run); }};
}

/// A pass that is called with `defaults`, as changed by the parameters in `members`.
template <typename Run, typename Options>
Pass pass(StringRef name, StringRef description, Run run, Options defaults,
          std::vector<Member<Options>> members = {}) {
  constexpr Level level = levelOf<Run, Options>();
  Pass result = {name, description, level};
  for (const Member<Options> &member : members)
    result.parameters.push_back({member.name, member.number != nullptr,
                                 member.number ? defaults.*member.number : defaults.*member.toggle,
                                 member.flag, member.excludes});
  result.bind = [run, defaults, members = std::move(members)](ArrayRef<unsigned> values) {
    Options options = defaults;
    for (size_t i = 0; i < members.size(); ++i) {
      if (members[i].number)
        options.*members[i].number = values[i];
      else
        options.*members[i].toggle = values[i] != 0;
    }
    return makeAction<level>([run, options](auto &&...arguments) { run(arguments..., options); });
  };
  return result;
}

/// The table.
ArrayRef<Pass> allPasses();

} // namespace hone
