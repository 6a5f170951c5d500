#include "transform/ipo/dead_globals.h"

namespace hone {

namespace {

void forgetDefinition(Global &global) {
  global.body.reset();
  global.inlineSummary.reset();
  global.references.clear();
  global.personality = {};
  global.initializer = {};
  global.hasKnownContents = global.startsAsInitialized = false;
}

/// The globals that are named by those that satisfy `counts`.
template <typename Predicate> SideTable<GlobalId, bool> namedBy(const Module &module, Predicate counts) {
  SideTable<GlobalId, bool> isNamed;
  SmallVector<GlobalId, 32> named;
  for (GlobalId id : module.globals.ids()) {
    named.clear();
    if (!module.globals[id].erased && counts(module.globals[id]))
      module.collectReferences(id, named);
    for (GlobalId other : named)
      isNamed[other] = true;
  }
  return isNamed;
}

} // namespace

void eraseUnreachableGlobals(Module &module, Context &context) {
  SideTable<ComdatId, GlobalId> firstInComdat;
  SideTable<GlobalId, GlobalId> nextInComdat;
  SmallVector<GlobalId, 64> pending;
  for (GlobalId id : module.globals.ids()) {
    const Global &global = module.globals[id];
    if (global.erased)
      continue;
    if (global.comdat)
      nextInComdat[id] = std::exchange(firstInComdat[global.comdat], id);
    if (!global.isDeclaration && !global.isDiscardable())
      pending.push_back(id);
  }

  SideTable<GlobalId, bool> isLive;
  isLive.reset(module.globals.limit());
  while (!pending.empty()) {
    GlobalId id = pending.pop_back_val();
    if (std::exchange(isLive[id], true))
      continue;
    module.collectReferences(id, pending);
    GlobalId member = std::exchange(firstInComdat[module.globals[id].comdat], {});
    for (; member; member = nextInComdat.get(member))
      pending.push_back(member);
  }

  for (GlobalId id : module.globals.ids()) {
    Global &global = module.globals[id];
    if (isLive[id] || global.erased)
      continue;
    context.count(global.isDeclaration ? "globaldce.declarations" : "globaldce.definitions");
    global.erased = true;
    forgetDefinition(global);
  }
}

void dropAvailableDefinitions(Module &module, Context &context) {
  // An alias cannot be a declaration, nor stand for one.
  auto isAlias = [](const Global &global) { return global.kind == Global::Kind::Alias; };
  SideTable<GlobalId, bool> isAliased = namedBy(module, isAlias);
  for (GlobalId id : module.globals.ids()) {
    Global &global = module.globals[id];
    if (global.linkage != Linkage::AvailableExternally || global.erased || global.definitionDropped ||
        isAlias(global) || isAliased.get(id))
      continue;
    context.count("elim-avail-extern.definitions");
    global.definitionDropped = true;
    forgetDefinition(global);
  }
}

void eraseUnusedDeclarations(Module &module, Context &context) {
  SideTable<GlobalId, bool> isUsed = namedBy(module, [](const Global &) { return true; });
  for (GlobalId id : module.globals.ids()) {
    Global &global = module.globals[id];
    if ((global.isDeclaration || global.definitionDropped) && !global.erased && !isUsed.get(id)) {
      context.count("strip-dead-prototypes.declarations");
      global.erased = true;
    }
  }
}

} // namespace hone
