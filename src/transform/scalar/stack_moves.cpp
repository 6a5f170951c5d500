#include "transform/scalar/stack_moves.h"

#include "analysis/escape.h"
#include "ir/address.h"
#include "ir/effects.h"

#include "llvm/ADT/DenseSet.h"

namespace hone {

namespace {

/// How many uses of one slot are looked at, and how many events and edges by one search.
constexpr unsigned MaxUses = 256, MaxSearchSteps = 2048;

struct SlotUses {
  SmallVector<Value, 16> accesses; ///< With the uses that let it escape.
  SmallVector<Value, 16> markers;
  bool escapes = false; ///< There may be accesses that are not listed, each after one that is.
  bool isAddressSeen = false;
};

std::optional<SlotUses> findUses(const Function &fn, Value slot) {
  SlotUses result;
  unsigned count = 0;
  for (SmallVector<Value, 16> addresses = {slot}; !addresses.empty();) {
    for (Use use : fn.uses(addresses.pop_back_val())) {
      Op op = fn.op(use.user);
      if (++count > MaxUses || op == Op::Phi)
        return std::nullopt;
      if (op == Op::PtrAdd) {
        addresses.push_back(use.user);
        continue;
      }
      (isLifetimeMarker(op) ? result.markers : result.accesses).push_back(use.user);
      llvm::CaptureInfo captures = llvm::CaptureInfo::all();
      bool isAccess = op == Op::Load || isMemIntrinsic(op) || (op == Op::Store && use.index == 0);
      if (isLifetimeMarker(op) || (isAccess && !fn.access(use.user).isVolatile)) {
        captures = llvm::CaptureInfo::none();
      } else if (isCall(op) && use.index < fn.callArguments(use.user).size()) {
        ValueFacts facts = argumentFacts(fn, use.user, use.index);
        captures = facts.has(Fact::Returned) ? captures : facts.captures;
      }
      result.escapes |= llvm::capturesAnyProvenance(captures);
      result.isAddressSeen |= llvm::capturesAnything(captures);
    }
  }
  return result;
}

/// The search for a path on which two slots interfere.
class Interference {
public:
  Interference(const Function &fn, const BlockRanks &ranks, Value copy, const SlotUses &source,
               const SlotUses &destination);
  bool exists();

private:
  enum class Kind : uint8_t { SourceAccess, DestinationAccess, SourceMarker, DestinationMarker };
  struct Event {
    uint32_t rank;
    Value inst;
    Kind kind;
  };
  /// What has happened on a path since the destination was touched, as bits.
  static constexpr unsigned SourceRenewed = 1, DestinationDead = 2, Apart = SourceRenewed | DestinationDead;

  bool follow(Block b, const Event *event, unsigned progress);

  const Function &fn;
  const BlockRanks &ranks;
  Value lastSourceAccess;
  SmallVector<Event, 32> events; ///< In reverse post-order.
  llvm::SmallDenseSet<std::pair<Block, unsigned>, 32> seen;
  SmallVector<std::pair<Block, unsigned>, 16> pending;
  unsigned steps = 0;
};

Interference::Interference(const Function &fn, const BlockRanks &ranks, Value copy, const SlotUses &source,
                           const SlotUses &destination)
    : fn(fn), ranks(ranks) {
  auto add = [&](ArrayRef<Value> instructions, Kind kind) {
    for (Value inst : instructions)
      events.push_back({ranks.rank(fn.block(inst)), inst, kind});
  };
  add(source.accesses, Kind::SourceAccess);
  add(destination.accesses, Kind::DestinationAccess);
  add(source.markers, Kind::SourceMarker);
  // An escaped address outlasts a lifetime, and may be used in the next.
  if (!destination.escapes)
    add(destination.markers, Kind::DestinationMarker);
  // The copy reads before it writes. Any other instruction that touches both does so in no order.
  llvm::sort(events, [&](const Event &a, const Event &b) {
    if (a.inst == b.inst)
      return a.inst == copy ? a.kind < b.kind : a.kind > b.kind;
    return a.rank != b.rank ? a.rank < b.rank : fn.comesBefore(a.inst, b.inst);
  });
  for (const Event &event : events)
    if (event.kind == Kind::SourceAccess)
      lastSourceAccess = event.inst;
}

bool Interference::exists() {
  Block sourceEndedIn; // If it has ended already, it cannot be touched without beginning anew.
  for (const Event &event : events) {
    Block b = fn.block(event.inst);
    if (event.kind == Kind::SourceMarker)
      sourceEndedIn = fn.is(event.inst, Op::LifetimeEnd) ? b : Block();
    if (event.kind == Kind::DestinationAccess &&
        follow(b, &event + 1, sourceEndedIn == b ? SourceRenewed : 0))
      return true;
  }
  while (!pending.empty()) {
    auto [b, progress] = pending.pop_back_val();
    uint32_t rank = ranks.rank(b);
    if (follow(b, llvm::partition_point(events, [&](const Event &e) { return e.rank < rank; }), progress))
      return true;
  }
  return false;
}

/// Goes from `event` to the end of `b`. Returns whether it meets the source too soon, or gives up.
bool Interference::follow(Block b, const Event *event, unsigned progress) {
  for (; event != events.end() && fn.block(event->inst) == b; ++event, ++steps) {
    if (event->kind == Kind::SourceAccess)
      return true;
    // That access has a search of its own.
    if (event->kind == Kind::DestinationAccess)
      return false;
    progress |= event->kind == Kind::SourceMarker ? SourceRenewed : DestinationDead;
    if (progress == Apart)
      return false;
  }
  for (Edge e : fn.outgoing(b)) {
    Block next = fn.target(e);
    bool matters =
        next == fn.block(lastSourceAccess) || ranks.mayFollow(fn, fn.first(next), lastSourceAccess);
    if (matters && seen.insert({next, progress}).second)
      pending.emplace_back(next, progress);
  }
  steps += fn.outgoing(b).size();
  return steps > MaxSearchSteps;
}

/// What said that the accesses of one slot are apart from those of the other holds no longer.
void forgetSeparation(Function &fn, const SlotUses &uses) {
  for (Value marker : uses.markers)
    fn.erase(marker);
  for (Value inst : uses.accesses) {
    fn.setScopes(inst, {});
    if (!hasTrait(fn.op(inst), op_traits::Accesses))
      continue;
    Access how = fn.access(inst);
    how.tbaa = {};
    fn.setAccess(inst, how);
    if (isMemTransfer(fn.op(inst)))
      fn.setNotes(inst, {});
  }
}

bool isMove(const Function &fn, Value copy) {
  if (!fn.is(copy, Op::MemCopy))
    return false;
  Value to = fn.operand(copy, 0), from = fn.operand(copy, 1);
  std::optional<int64_t> size = fn.smallInt(fn.operand(copy, 2));
  auto isWhole = [&](Value slot) {
    return isStaticAlloca(fn, slot) && allocaSize(fn, slot) == uint64_t(*size);
  };
  return size && to != from && fn.type(to) == fn.type(from) && isWhole(to) && isWhole(from);
}

bool tryMerge(Function &fn, const BlockRanks &ranks, Value copy) {
  Value to = fn.operand(copy, 0), from = fn.operand(copy, 1);
  std::optional<SlotUses> source = findUses(fn, from);
  if (!source || source->escapes)
    return false;
  std::optional<SlotUses> destination = findUses(fn, to);
  if (!destination || (source->isAddressSeen && destination->isAddressSeen) ||
      Interference(fn, ranks, copy, *source, *destination).exists())
    return false;
  // The accesses that are listed lose their tags, so it takes hidden ones on both sides to disagree.
  auto hidesTags = [&](Value user) { return mayRelyOnTypeChange(fn, user, copy); };
  if (llvm::any_of(source->accesses, hidesTags) &&
      (destination->escapes || llvm::any_of(destination->accesses, hidesTags)))
    return false;
  forgetSeparation(fn, *source);
  forgetSeparation(fn, *destination);
  fn.erase(copy);
  if (fn.comesBefore(to, from))
    std::swap(to, from);
  raiseAlignment(fn, from, fn.operation(to).allocation().align);
  fn.replaceAndErase(to, from);
  return true;
}

} // namespace

void mergeMovedSlots(Function &fn, Context &context, ArrayRef<Value> copies) {
  if (llvm::none_of(copies, [&](Value copy) { return isMove(fn, copy); }))
    return;
  auto &ranks = context.scratch<BlockRanks>();
  ranks.reset(fn);
  for (Value copy : copies)
    if (isMove(fn, copy) && tryMerge(fn, ranks, copy))
      context.count("memcpyopt.slots-merged");
}

bool mayRelyOnTypeChange(const Function &fn, Value user, Value copy) {
  bool moduleHasTags = fn.module().tbaaTags.limit() > 1;
  bool keepsType = fn.access(copy).tbaa || !fn.notes(copy).fields.empty();
  return moduleHasTags && !keepsType && isCall(fn.op(user)) && !callAttrs(fn, user).has(Attr::NoInline);
}

void raiseAlignment(Function &fn, Value alloca, Align align) {
  Allocation allocation = fn.operation(alloca).allocation();
  allocation.align = std::max(allocation.align, align);
  fn.reshape(alloca, Operation::allocating(fn.type(alloca), allocation), fn.operands(alloca));
}

} // namespace hone
