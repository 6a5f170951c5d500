#include "analysis/escape.h"

#include "ir/effects.h"

#include "llvm/ADT/DenseSet.h"

namespace hone {

namespace {

/// How many uses of an object and of the pointers into it are looked at, and how many captures are kept.
constexpr unsigned MaxUses = 1024, MaxCaptures = 16;

enum class UseKind : uint8_t { Harmless, Derives, CapturesForReading, Captures };

UseKind classify(const Function &fn, Use use) {
  switch (fn.op(use.user)) {
  case Op::PtrAdd:
  case Op::AddrSpaceCast:
  case Op::Phi:
  case Op::Select:
    return fn.type(use.user).isPointer() ? UseKind::Derives : UseKind::Captures;
  case Op::Load:
  case Op::Store:
  case Op::AtomicRmw:
  case Op::CmpXchg:
  case Op::MemCopy:
  case Op::MemMove:
  case Op::MemSet: {
    bool isAddress = use.index == 0 || isMemTransfer(fn.op(use.user));
    return isAddress && !fn.access(use.user).isVolatile ? UseKind::Harmless : UseKind::Captures;
  }
  case Op::ICmp:
  case Op::PtrToAddr:
  case Op::ObjectSize:
  case Op::IsConstant:
  case Op::LifetimeStart:
  case Op::LifetimeEnd:
    return UseKind::Harmless;
  default:
    break;
  }
  if (!isCall(fn.op(use.user)))
    return UseKind::Captures;
  if (use.index >= fn.callArguments(use.user).size())
    return isAssumeWithBundles(fn, use.user) ? UseKind::Harmless : UseKind::Captures;
  ValueFacts facts = argumentFacts(fn, use.user, use.index);
  if (llvm::capturesFullProvenance(facts.captures) || facts.has(Fact::Returned))
    return UseKind::Captures;
  return llvm::capturesAnyProvenance(facts.captures) ? UseKind::CapturesForReading : UseKind::Harmless;
}

bool namesSetjmp(const Function &fn) {
  return llvm::any_of(fn.constants(), [&](Value constant) {
    return fn.is(constant, Op::Global) && fn.isUsed(constant) &&
           fn.globalOf(constant).attributes.has(Attr::ReturnsTwice);
  });
}

} // namespace

void BlockRanks::reset(const Function &fn) {
  order.assign(fn.blocks().begin(), fn.blocks().end());
  ranks.reset(fn.blockLimit());
  for (auto [index, b] : llvm::enumerate(order))
    ranks[b] = index + 1;
  spanStarts.clear();
  if (!fn.hasCycles())
    return;
  spanStarts.resize(order.size() + 1);
  uint32_t start = 0, end = 0;
  for (Block b : order) {
    if (rank(b) > end)
      start = rank(b);
    for (Edge e : fn.incoming(b))
      end = std::max(end, rank(fn.source(e)));
    spanStarts[rank(b)] = rank(b) <= end ? start : 0;
  }
}

bool BlockRanks::mayFollow(const Function &fn, Value earlier, Value later) const {
  uint32_t from = rank(fn.block(earlier)), to = rank(fn.block(later));
  if (from == 0 || to == 0)
    return true;
  if (!spanStarts.empty() && spanStarts[from] != 0)
    return spanStarts[from] <= to;
  return from == to ? fn.comesBefore(earlier, later) : from < to;
}

void Escapes::reset(const Function &fn, const BlockRanks &ranks) {
  this->fn = &fn;
  this->ranks = &ranks;
  summaries.reset();
  captures.clear();
  mayJumpBack.reset();
}

Escapes::Summary Escapes::summary(Value object) {
  if (Summary known = summaries.get(object); known.isKnown)
    return known;
  Summary result = {.first = static_cast<uint32_t>(captures.size()), .isKnown = true};
  SmallVector<Value, 16> pointers = {object};
  llvm::SmallDenseSet<Value, 8> merges;
  unsigned uses = 0;
  while (!pointers.empty()) {
    for (Use use : fn->uses(pointers.pop_back_val())) {
      if (++uses > MaxUses || result.count > MaxCaptures)
        return summaries[object] = {.isKnown = true, .isUntracked = true};
      UseKind kind = classify(*fn, use);
      if (kind >= UseKind::CapturesForReading) {
        captures.push_back({use.user, kind == UseKind::CapturesForReading});
        ++result.count;
      } else if (kind == UseKind::Derives &&
                 (fn->is(use.user, Op::PtrAdd) || merges.insert(use.user).second)) {
        pointers.push_back(use.user);
      }
    }
  }
  // A `longjmp` is an edge that the graph lacks. Only a variable need not show what was written before it.
  if (!mayJumpBack)
    mayJumpBack = namesSetjmp(*fn);
  result.isUntracked = *mayJumpBack && (result.count != 0 || !fn->is(object, Op::Alloca));
  return summaries[object] = result;
}

bool Escapes::everEscapes(Value object) {
  Summary known = summary(object);
  return known.isUntracked || known.count != 0;
}

ModRefInfo Escapes::exposureBefore(Value object, Value inst, bool orAt) {
  Summary known = summary(object);
  ModRefInfo exposure = known.isUntracked ? ModRefInfo::ModRef : ModRefInfo::NoModRef;
  for (auto [capture, onlyForReading] : ArrayRef(captures).slice(known.first, known.count)) {
    if (fn->is(capture, Op::None)) {
      // Something else may have taken its place.
      summaries[object] = {};
      return exposureBefore(object, inst, orAt);
    }
    if ((orAt && capture == inst) || ranks->mayFollow(*fn, capture, inst)) {
      if (!onlyForReading)
        return ModRefInfo::ModRef;
      exposure = ModRefInfo::Ref;
    }
  }
  return exposure;
}

} // namespace hone
