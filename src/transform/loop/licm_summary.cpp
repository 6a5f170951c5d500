#include "transform/loop/licm_summary.h"

#include "ir/address.h"
#include "simplify/term.h"

#include "llvm/ADT/Twine.h"

namespace hone {

namespace {

/// How many alias queries a loop may take: a base, and so many for each of its accesses.
constexpr size_t BaseTests = 2048, TestsPerAccess = 16;

/// How many dominating branches are asked about a pointer.
constexpr unsigned MaxGuards = 8;

/// Whether `pointer` is not null if the condition, or a part of it, is `truth`.
bool excludesNull(Term condition, bool truth, Value pointer) {
  auto tests = [&](Term t) {
    return t.is(Op::ICmp) && t[0] == pointer && t[1].isZero() &&
           t.predicate() == (truth ? IntPredicate::Ne : IntPredicate::Eq);
  };
  return tests(condition) ||
         (condition.is(truth ? Op::And : Op::Or) && (tests(condition[0]) || tests(condition[1])));
}

} // namespace

Effects LoopSummary::effectsOnLoop(Value inst) const {
  Effects does = effects(fn, inst);
  if (fn.is(inst, Op::Call) && fn.callSite(inst).hasBundles &&
      fn.module().globals[fn.directCallee(inst)].name == "llvm.experimental.guard")
    does.writes = does.ordered = false;
  return does;
}

Certainty &LoopSummary::certainty() {
  return knownCertainty ? *knownCertainty : knownCertainty.emplace(round, loop);
}

const LoopSummary::Accesses &LoopSummary::accesses() {
  if (gathered)
    return *gathered;
  Accesses &found = gathered.emplace();
  for (Block b : forest.blocks(loop)) {
    for (Value inst : fn.body(b)) {
      Op op = fn.op(inst);
      if (isPure(op) || (isTerminator(op) && !isCall(op)))
        continue;
      if (op == Op::ScopeDecl)
        llvm::append_range(declaredScopes, fn.scopes(inst).in);
      Effects does = effectsOnLoop(inst);
      if (does.touchesMemory())
        (does.writes ? found.writers : found.readers).push_back(inst);
      found.mayLeaveUnseen |= !does.alwaysContinues();
      found.maySynchronize |= does.ordered && isCall(op) && !callMemory(fn, inst).onlyAccessesArgPointees();
    }
  }
  llvm::sort(declaredScopes);
  testsLeft = BaseTests + TestsPerAccess * (found.writers.size() + found.readers.size());
  return found;
}

/// What stood in the way once tends to do so again, and moves to the front.
bool LoopSummary::any(SmallVectorImpl<Value> &list, llvm::function_ref<bool(Value)> test) {
  for (Value &inst : list) {
    if (testsLeft == 0)
      return true;
    --testsLeft;
    if (!isInvariant(inst) && test(inst)) {
      std::swap(inst, list.front());
      return true;
    }
  }
  return false;
}

bool LoopSummary::readsTheSame(Value inst, bool fromThereOn) {
  if (accesses().writers.empty())
    return true;
  Block home = fn.block(inst);
  bool skipsEarlier = fromThereOn && forest.loopOf(home) == loop && !forest.isInIrreducibleCycle(home);
  auto counts = [&](Value writer) {
    Block b = fn.block(writer);
    return !skipsEarlier ||
           (b == home ? fn.comesBefore(inst, writer) : forest.position(b) > forest.position(home));
  };
  if (!fn.is(inst, Op::Load))
    return !anyWriter([&](Value writer) {
      return counts(writer) && aliases().mayWriteInputOf(writer, inst, repetition());
    });
  Footprint read = aliases().footprint(locationOf(fn, inst));
  if (fromThereOn)
    read = forReordering(read);
  return aliases().isConstant(read) || !anyWriter([&](Value writer) {
           return counts(writer) && aliases().mayWrite(writer, read, repetition());
         });
}

bool LoopSummary::canLoadEarly(Value address, uint64_t size, Align align) const {
  if (fn.has(Attr::Sanitized) ||
      (fn.global().attributes.memory.onlyWritesMemory() && !fn.is(underlyingObject(fn, address), Op::Alloca)))
    return false;
  Value base = stripConstantOffsets(fn, address).base;
  return isDereferenceable(fn, address, size, align,
                           factsOf(fn, base).dereferenceableOrNull != 0 && isNonNullOnEntry(base));
}

bool LoopSummary::isNonNullOnEntry(Value pointer) const {
  Block b = forest.header(loop);
  for (unsigned steps = 0; steps < MaxGuards && b; ++steps, b = round.currentTree().parent(b)) {
    Value test = fn.terminator(fn.onlyPredecessor(b));
    if (fn.is(test, Op::Branch) &&
        excludesNull({fn, fn.operand(test, 0)}, fn.outgoingIndex(fn.incoming(b)[0]) == 0, pointer))
      return true;
  }
  return false;
}

void LoopSummary::dropInnerScopes(Value inst) {
  if (!fn.scopesId(inst))
    return;
  accesses();
  auto isInner = [&](Scope scope) { return llvm::binary_search(declaredScopes, scope); };
  if (llvm::any_of(fn.scopes(inst).in, isInner) || llvm::any_of(fn.scopes(inst).notIn, isInner))
    fn.setScopes(inst, {});
}

void LoopSummary::report(StringRef counter, StringRef name, StringRef done, Value inst) const {
  round.context.count(counter);
  round.context.remark(Remark::Kind::Passed, "licm", name, fn, inst,
                       [&] { return (spelling(fn.op(inst)) + " " + done).str(); });
}

} // namespace hone
