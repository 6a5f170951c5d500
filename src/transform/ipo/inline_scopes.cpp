#include "transform/ipo/inline_scopes.h"

#include "ir/effects.h"

namespace hone {

namespace {

/// An access with this many scopes gets no more, or the lists would grow with the depth of inlining.
constexpr unsigned MaxScopes = 24;

Origins noAliasParameters(const Function &fn) {
  Origins result = 0;
  for (auto [position, facts] : llvm::enumerate(fn.global().attributes.params))
    if (facts.has(Fact::NoAlias) && !facts.has(Fact::ByVal) && fn.isUsed(fn.argument(position)))
      result |= origin::argument(position) & origin::AnyArgument;
  return result;
}

/// Whether the instruction can carry scopes.
bool accessesMemory(const Function &fn, Value inst) {
  Op op = fn.op(inst);
  if (isCall(op))
    return !callMemory(fn, inst).onlyAccessesInaccessibleMem();
  return hasTrait(op, op_traits::Accesses) && op != Op::Fence;
}

/// Walks a function in reverse post-order, in which a parameter escapes before anything can use the copy,
/// unless a cycle leads back.
class ScopeFinder {
public:
  ScopeFinder(const Function &fn, const PointerOrigins &origins, Origins candidates)
      : fn(fn), origins(origins), candidates(candidates) {}

  ParameterScopes run() && {
    walk();
    if (escaped && fn.hasCycles()) {
      anyAccess = writes = {};
      walk();
    }
    result.parameters = (writes.in & anyAccess.notIn) | (writes.notIn & anyAccess.in);
    if (!result.parameters)
      return {};
    return std::move(result);
  }

private:
  void walk() {
    for (Block b : fn.blocks())
      for (Value inst : fn.body(b))
        visit(inst);
  }

  void visit(Value inst) {
    findPointerUses(fn, inst, uses);
    Origins touched = 0;
    for (const PointerUse &use : uses) {
      if (isModOrRefSet(use.access))
        touched |= origins[fn.operand(inst, use.operand)];
      if (llvm::capturesAnyProvenance(use.captures.getOtherComponents()))
        escaped |= origins[fn.operand(inst, use.operand)] & candidates;
    }
    if (!accessesMemory(fn, inst))
      return;
    if (isCall(fn.op(inst)) && !callMemory(fn, inst).onlyAccessesArgPointees())
      touched |= origin::Unknown;
    // At a barrier, other threads work on what their copies of the parameters point to.
    if ((touched & origin::Unknown) && effects(fn, inst).convergent)
      touched |= candidates;
    // Other threads may be handed the pointers at an ordered access.
    if (!isCall(fn.op(inst)) && effects(fn, inst).ordered)
      touched |= origin::Unknown;
    ParameterScopes::Membership membership;
    membership.in = touched & ~candidates ? 0 : touched;
    membership.notIn = candidates & ~touched & ~(touched & origin::Unknown ? escaped : 0);
    result.accesses[inst] = membership;
    gather(anyAccess, membership);
    if (effects(fn, inst).writes)
      gather(writes, membership);
  }

  /// A scope that holds an access with two origins is needed only if the other is kept too, so such accesses
  /// do not count.
  static void gather(ParameterScopes::Membership &all, ParameterScopes::Membership one) {
    all.in |= std::has_single_bit(one.in) ? one.in : 0;
    all.notIn |= one.notIn;
  }

  const Function &fn;
  const PointerOrigins &origins;
  Origins candidates, escaped = 0;
  ParameterScopes::Membership anyAccess, writes;
  ParameterScopes result;
  SmallVector<PointerUse, 4> uses;
};

} // namespace

ParameterScopes findParameterScopes(const Function &fn, Context &context) {
  Origins candidates = noAliasParameters(fn);
  if (!candidates)
    return {};
  auto &origins = context.scratch<PointerOrigins>();
  origins.compute(fn);
  return ScopeFinder(fn, origins, candidates).run();
}

InlinedScopes::InlinedScopes(Function &caller, Value call, const ParameterScopes &callee, Value before)
    : caller(caller), callee(callee), ofCall(caller.scopesId(call)) {
  if (!callee.parameters)
    return;
  ScopeDomain domain = caller.addScopeDomain();
  for (Origins left = callee.parameters; left; left &= left - 1) {
    Scope scope = caller.addScope(domain);
    ofParameters.emplace_back(left & -left, scope);
    Value declaration = caller.insert(Operation::of(Op::ScopeDecl), {}, before, caller.loc(call));
    caller.setScopes(declaration, caller.addScopes({.in = {scope}}));
  }
}

void InlinedScopes::append(SmallVectorImpl<Scope> &list, Origins parameters) const {
  for (auto [parameter, scope] : ofParameters)
    if (parameters & parameter)
      list.push_back(scope);
}

void InlinedScopes::addTo(Value copy, Value original) {
  auto [in, notIn] = callee.accesses.get(original);
  // An access may be said to be in some scopes only if it is in no other.
  if (in & ~callee.parameters)
    in = 0;
  notIn &= callee.parameters;
  if ((!ofCall && !in && !notIn) || !accessesMemory(caller, copy))
    return;
  ScopesId &id = extended[{caller.scopesId(copy), in, notIn}];
  if (!id) {
    Scopes lists = caller.scopes(copy);
    if (lists.in.size() + lists.notIn.size() >= MaxScopes)
      return;
    lists.in.append(caller.scopes(ofCall).in);
    lists.notIn.append(caller.scopes(ofCall).notIn);
    append(lists.in, in);
    append(lists.notIn, notIn);
    llvm::sort(lists.in);
    llvm::sort(lists.notIn);
    id = caller.addScopes(std::move(lists));
  }
  caller.setScopes(copy, id);
}

} // namespace hone
