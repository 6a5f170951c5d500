#include "ir/module.h"

#include "ir/function.h"

namespace hone {

Global::Global() = default;
Global::Global(Global &&) noexcept = default;
Global &Global::operator=(Global &&) noexcept = default;
Global::~Global() = default;

bool HintSet::supersedes(StringRef givenName) const {
  return llvm::any_of(AddedHintSpellings, [&](const AddedHintSpelling &each) {
    return added.has(each.hint) && (givenName == each.name || givenName.starts_with(each.supersedes));
  });
}

std::optional<int64_t> HintSet::find(const Module &module, StringRef name) const {
  if (added.empty())
    return module.loopHints[given].find(name);
  for (const AddedHintSpelling &each : AddedHintSpellings)
    if (added.has(each.hint) && each.name == name)
      return 1;
  return supersedes(name) ? std::nullopt : module.loopHints[given].find(name);
}

std::optional<int64_t> LoopHints::find(StringRef name) const {
  for (auto [hint, value] : values)
    if (hint == name)
      return value;
  return std::nullopt;
}

void Module::collectReferences(GlobalId id, SmallVectorImpl<GlobalId> &into) const {
  const Global &global = globals[id];
  into.append(global.references);
  into.append(carried[global.personality].references);
  if (!global.body)
    return;
  const Function &fn = *global.body;
  for (Value value : fn.constants()) {
    if (!fn.isUsed(value))
      continue;
    if (fn.is(value, Op::Global))
      into.push_back(fn.operation(value).globalAddress().global);
    else if (fn.is(value, Op::Carried))
      into.append(carried[fn.operation(value).carried()].references);
  }
}

} // namespace hone
