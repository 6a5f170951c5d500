#include "transform/ipo/dead_scopes.h"

#include "llvm/ADT/DenseMap.h"

namespace hone {

namespace {

struct Mentions {
  bool in = false, notIn = false;
  bool isDead() const { return !in || !notIn; }
};

ScopesId withoutDead(Function &fn, ScopesId id, const SideTable<Scope, Mentions> &mentions) {
  Scopes lists = fn.scopes(id);
  size_t before = lists.in.size() + lists.notIn.size();
  // An access is apart from another only if all its scopes of some domain are, so those go together.
  SmallVector<ScopeDomain, 4> hopeless;
  for (Scope scope : lists.in)
    if (mentions.get(scope).isDead())
      hopeless.push_back(fn.domain(scope));
  llvm::erase_if(lists.in, [&](Scope scope) { return llvm::is_contained(hopeless, fn.domain(scope)); });
  llvm::erase_if(lists.notIn, [&](Scope scope) { return mentions.get(scope).isDead(); });
  size_t after = lists.in.size() + lists.notIn.size();
  if (after == before)
    return id;
  return after == 0 ? ScopesId() : fn.addScopes(std::move(lists));
}

} // namespace

void removeDeadScopes(Function &fn, Context &context) {
  if (!fn.count(Op::ScopeDecl))
    return;
  SmallVector<Value, 32> declarations, accesses;
  for (Block b : fn.blocks())
    for (Value inst : fn.body(b))
      if (fn.scopesId(inst))
        (fn.is(inst, Op::ScopeDecl) ? declarations : accesses).push_back(inst);

  auto &mentions = context.scratch<SideTable<Scope, Mentions>>();
  mentions.reset();
  for (Value access : accesses) {
    for (Scope scope : fn.scopes(access).in)
      mentions[scope].in = true;
    for (Scope scope : fn.scopes(access).notIn)
      mentions[scope].notIn = true;
  }

  uint32_t version = fn.version();
  for (Value declaration : declarations) {
    if (llvm::all_of(fn.scopes(declaration).in, [&](Scope scope) { return mentions.get(scope).isDead(); })) {
      fn.erase(declaration);
      context.count("dead-scopes.declarations");
    }
  }
  if (fn.version() == version)
    return;
  llvm::SmallDenseMap<ScopesId, ScopesId, 16> pruned;
  for (Value access : accesses) {
    auto [entry, isNew] = pruned.try_emplace(fn.scopesId(access));
    if (isNew)
      entry->second = withoutDead(fn, entry->first, mentions);
    fn.setScopes(access, entry->second);
  }
}

} // namespace hone
