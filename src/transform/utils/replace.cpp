#include "transform/utils/replace.h"

#include "ir/address.h"
#include "simplify/simplify.h"

namespace hone {

namespace {

void intersectFlags(Function &fn, Value kept, Value duplicate) {
  Operation ours = fn.operation(kept), theirs = fn.operation(duplicate);
  // A flag means something else on another operation, or on other operands.
  bool comparable = ours.op == theirs.op && (!isCall(ours.op) || ours.callSite() == theirs.callSite());
  fn.setFlags(kept, comparable ? ours.flags & theirs.flags : Flags());
}

/// Whether the use would only load bytes of the global that the constant `address` points into. No pointer
/// into another object can reach those.
bool onlyLoadsInside(const Function &fn, Use use, Value address) {
  GlobalAddress inside = fn.operation(address).globalAddress();
  const Global &global = fn.module().globals[inside.global];
  int64_t offset = inside.offset;
  Value load = use.user;
  if (fn.is(load, Op::PtrAdd) && fn.hasOneUse(load) && fn.operation(load).scale() <= INT32_MAX) {
    std::optional<int64_t> index = fn.smallInt(fn.operand(load, 1));
    if (!index || *index < 0 || *index > INT32_MAX)
      return false;
    offset += *index * static_cast<int64_t>(fn.operation(load).scale());
    load = fn.firstUser(load);
  }
  return fn.is(load, Op::Load) && global.hasKnownContents && inside.offset >= 0 &&
         llvm::SaturatingAdd<uint64_t>(offset, fn.types().size(fn.type(load))) <= global.size;
}

} // namespace

void weakenToMatch(Function &fn, Value kept, Value duplicate) {
  if (!fn.isInstruction(kept))
    return;
  // A load gives whatever was stored, poison or not, so a stored value has nothing to lose.
  if (fn.is(duplicate, Op::Load) && !fn.is(kept, Op::Load))
    return;
  intersectFlags(fn, kept, duplicate);
  if (fn.notesId(kept) == fn.notesId(duplicate))
    return;
  const ValueFacts &facts = fn.notes(kept).facts;
  // `!fpmath` lets arithmetic be less accurate.
  bool mayBeInexact = fn.type(kept).isFloatOrVector() && !fn.is(kept, Op::Load) && !fn.is(kept, Op::Select);
  if (mayBeInexact || (facts != ValueFacts{} && !facts.has(Fact::NoUndef)))
    fn.setNotes(kept, {});
}

void mergeInto(Function &fn, Value kept, Value duplicate) {
  assert(fn.op(kept) == fn.op(duplicate));
  intersectFlags(fn, kept, duplicate);
  if (fn.notesId(kept) != fn.notesId(duplicate))
    fn.setNotes(kept, {});
  if (fn.scopesId(kept) != fn.scopesId(duplicate))
    fn.setScopes(kept, {});
  if (fn.loc(kept) != fn.loc(duplicate))
    fn.setLoc(kept, fn.loc(kept).withoutLine());
  if (hasTrait(fn.op(kept), op_traits::Accesses)) {
    Access ours = fn.access(kept), theirs = fn.access(duplicate);
    ours.align = std::min(ours.align, theirs.align);
    ours.sourceAlign = std::min(ours.sourceAlign, theirs.sourceAlign);
    if (ours.tbaa != theirs.tbaa)
      ours.tbaa = {};
    fn.setAccess(kept, ours);
  } else if (fn.is(kept, Op::Call) && fn.operation(kept).tailKind() == TailKind::Tail) {
    Operation call = fn.operation(kept);
    call.detail = fn.operation(duplicate).detail;
    fn.reshape(kept, call, fn.operands(kept));
  }
}

bool isRepeatableCall(const Function &fn, Value call, Effects does) {
  return !does.writes && !does.convergent && !does.pinned && !callAttrs(fn, call).has(Attr::NoMerge) &&
         !factsOf(fn, call).has(Fact::NoAlias);
}

void replaceDuplicate(Function &fn, Value duplicate, Value kept) {
  weakenToMatch(fn, kept, duplicate);
  fn.replaceAndErase(duplicate, kept);
}

Value simplifyInstruction(Function &fn, Value inst) {
  // Making a constant may move the function's own list.
  SmallVector<Value, 4> operands(fn.operands(inst));
  return simplify(fn, fn.operation(inst), operands);
}

void replaceAndFold(Function &fn, Value inst, Value replacement, SmallVectorImpl<Block> &affected) {
  SmallVector<Value, 8> users;
  auto replace = [&](Value from, Value to) {
    if (fn.isConstant(to))
      for (Use use : fn.uses(from))
        users.push_back(use.user);
    fn.replaceAndErase(from, to);
  };
  replace(inst, replacement);
  while (!users.empty()) {
    Value user = users.pop_back_val();
    if (isPure(fn.op(user))) {
      if (Value folded = simplifyInstruction(fn, user); folded && folded != user)
        replace(user, folded);
    } else if (fn.is(user, Op::Phi) || isTerminator(fn.op(user))) {
      affected.push_back(fn.block(user));
    }
  }
}

bool canSubstituteEqual(const Function &fn, Value from, Value to, Use use) {
  if (!fn.type(from).isPointerOrVector())
    return true;
  if (fn.is(use.user, Op::ICmp) || fn.is(use.user, Op::PtrToAddr))
    return true;
  return underlyingObject(fn, from) == underlyingObject(fn, to) ||
         (fn.is(to, Op::Global) && onlyLoadsInside(fn, use, to));
}

bool eraseIfDead(Function &fn, Value v) {
  if (!isDead(fn, v))
    return false;
  SmallVector<Value, 16> candidates = {v};
  while (!candidates.empty()) {
    Value candidate = candidates.pop_back_val();
    if (!isDead(fn, candidate))
      continue;
    llvm::append_range(candidates, fn.operands(candidate));
    fn.erase(candidate);
  }
  return true;
}

void eraseWithOperands(Function &fn, Value inst) {
  SmallVector<Value, 4> operands(fn.operands(inst));
  fn.erase(inst);
  for (Value operand : operands)
    eraseIfDead(fn, operand);
}

void eraseDeadIn(Function &fn, Block b) {
  for (Value inst = fn.previous(fn.terminator(b)); inst;)
    if (Value current = std::exchange(inst, fn.previous(inst)); isDead(fn, current))
      fn.erase(current);
}

} // namespace hone
