#include "transform/loop/idiom.h"

#include "ir/effects.h"
#include "simplify/reinterpret.h"
#include "target/library.h"
#include "transform/utils/accesses.h"
#include "transform/utils/expander.h"
#include "transform/utils/replace.h"

namespace hone {

namespace {

/// A loop that touches memory more often than this is left alone: each store is compared with each access.
constexpr unsigned MaxAccesses = 48;

/// A write in each iteration, at an address that moves by a constant.
struct Write {
  Value inst;
  Value byte;           ///< What it fills with, or
  Value reader, source; ///< the instruction that reads what it copies, and from where.
  Expr start;
  int64_t stride = 0;
  uint64_t size = 0;
};

/// A glance that rules out most loops before they are analysed.
bool mayBeIdiom(const LoopRound &round, Loop loop) {
  const Function &fn = round.fn;
  auto fillsOrCopies = [&](Block b) {
    for (Value inst : fn.body(b))
      if (Value stored = fn.is(inst, Op::Store) ? fn.operand(inst, 1) : Value();
          stored ? fn.is(stored, Op::Load) || round.forest.isInvariant(loop, stored)
                 : isMemIntrinsic(fn.op(inst)))
        return true;
    return false;
  };
  return llvm::any_of(round.forest.blocks(loop), fillsOrCopies) && round.forest.exitEdges(loop).size() == 1;
}

class IdiomRecognizer {
public:
  IdiomRecognizer(LoopRound &round, ScalarEvolution &evolution, LazyAliases &aliases, Loop loop)
      : round(round), fn(round.fn), forest(round.forest), evolution(evolution), aliases(aliases), loop(loop),
        expander(fn, evolution, forest, round.tree), place(fn.terminator(forest.preheader(loop))) {}

  void run() {
    if (!collectAccesses())
      return;
    SmallVector<Write, 4> writes;
    for (Value inst : accesses)
      if (std::optional<Write> write = asWrite(inst))
        writes.push_back(*write);
    if (writes.empty())
      return;
    const TripCount &trips = evolution.tripCount(loop);
    if (trips.exits.size() != 1 || fn.source(trips.exits[0].edge) != forest.latch(loop) ||
        trips.maximum == 0 || !expander.canExpand(trips.exact, place))
      return;
    for (const Write &first : writes)
      if (SmallVector<Value, 4> members = tileFrom(first, writes); !members.empty())
        replace(first, members, trips.exact);
  }

private:
  /// False if the loop may stop half-way, or has too many.
  bool collectAccesses() {
    for (Block b : forest.blocks(loop)) {
      if (forest.isInIrreducibleCycle(b))
        return false;
      for (Value inst : fn.body(b)) {
        if (isPure(fn.op(inst)))
          continue;
        Effects does = effects(fn, inst);
        if (!does.alwaysContinues() || does.ordered || accesses.size() == MaxAccesses)
          return false;
        if (does.touchesMemory())
          accesses.push_back(inst);
      }
    }
    return true;
  }

  std::optional<Write> asWrite(Value inst) {
    Op op = fn.op(inst);
    if ((op != Op::Store && op != Op::MemSet && op != Op::MemCopy) || !fn.access(inst).isSimple() ||
        !round.tree.dominates(fn.block(inst), forest.latch(loop)))
      return std::nullopt;
    Write write = {.inst = inst, .size = locationOf(fn, inst).size};
    Value operand = fn.operand(inst, 1);
    if (op == Op::MemCopy) {
      write.reader = inst, write.source = operand;
    } else if (!hasPlainBytes(fn.types(), fn.type(operand))) {
      return std::nullopt;
    } else if (forest.isInvariant(loop, operand)) {
      write.byte = repeatedByte(fn, operand);
    } else if (op == Op::Store && fn.is(operand, Op::Load) && fn.access(operand).isSimple()) {
      write.reader = operand, write.source = fn.operand(operand, 0);
    }
    if (!write.byte && !write.source)
      return std::nullopt;
    Polynomials::Affine motion = evolution.asAffine(evolution.of(fn.operand(inst, 0), loop), loop);
    write.start = motion.start;
    write.stride = motion ? evolution.asConstant(motion.step).value_or(0) : 0;
    if (write.stride == 0 || write.stride == INT64_MIN || write.size == 0 ||
        (write.source && motionOfSource(write).step != motion.step))
      return std::nullopt;
    return write;
  }

  Polynomials::Affine motionOfSource(const Write &write) {
    return evolution.asAffine(evolution.of(write.source, loop), loop);
  }

  /// Whether `b` lies `distance` bytes after `a`, in the same object.
  bool follows(Value a, Value b, uint64_t distance) {
    return fn.type(a) == fn.type(b) &&
           evolution.add(evolution.of(a, loop), distance) == evolution.of(b, loop) &&
           (evolution.baseOf(a) == evolution.baseOf(b));
  }

  /// The writes that, from `first` on, cover one stride without a gap; or nothing.
  SmallVector<Value, 4> tileFrom(const Write &first, ArrayRef<Write> writes) {
    SmallVector<Value, 4> members = {first.inst};
    uint64_t covered = first.size, stride = std::abs(first.stride);
    if (fn.is(first.inst, Op::None))
      return {};
    while (covered < stride && first.byte) {
      const Write *next = llvm::find_if(writes, [&](const Write &other) {
        return other.byte == first.byte && other.size <= stride && !fn.is(other.inst, Op::None) &&
               follows(fn.operand(first.inst, 0), fn.operand(other.inst, 0), covered);
      });
      if (next == writes.end())
        break;
      members.push_back(next->inst);
      covered += next->size;
    }
    return covered == stride ? members : SmallVector<Value, 4>();
  }

  /// Whether an access that is not `exempt` does one of the `harmful` things to any element of the location.
  bool interferes(Location location, ModRefInfo harmful, llvm::function_ref<bool(Value)> exempt) {
    location.size = Location::WholeObject;
    Footprint footprint = forReordering(aliases().footprint(location));
    Repetition repetition = aliases().acrossIterations(forest.header(loop));
    return llvm::any_of(accesses, [&](Value inst) {
      return !fn.is(inst, Op::None) && !exempt(inst) &&
             isModOrRefSet(aliases().modRef(inst, footprint, repetition) & harmful);
    });
  }

  /// `MemCopy`, `MemMove`, or `None` if the loop reads what it has written.
  Op chooseTransfer(const Write &write) {
    Location source = write.reader == write.inst ? sourceOf(fn, write.inst) : locationOf(fn, write.reader);
    if (!interferes(source, ModRefInfo::Mod, [](Value) { return false; }))
      return Op::MemCopy;
    std::optional<int64_t> lead =
        evolution.asConstant(evolution.subtract(motionOfSource(write).start, write.start));
    bool readsAhead = lead && *lead != 0 && (*lead > 0) == (write.stride > 0);
    return readsAhead && (write.reader == write.inst || fn.hasOneUse(write.reader)) &&
                   !interferes(source, ModRefInfo::Mod, [&](Value inst) { return inst == write.inst; })
               ? Op::MemMove
               : Op::None;
  }

  void replace(const Write &write, ArrayRef<Value> members, Expr count) {
    Value address = fn.operand(write.inst, 0);
    unsigned bits = evolution.width(write.start);
    Op op = write.byte ? Op::MemSet : chooseTransfer(write);
    if (op == Op::None || !mayIntroduce(fn, op) || evolution.width(count) > bits)
      return;
    auto isPart = [&](Value inst) { return inst == write.reader || llvm::is_contained(members, inst); };
    if (llvm::any_of(members, [&](Value inst) {
          return interferes(locationOf(fn, inst), ModRefInfo::ModRef, isPart);
        }))
      return;

    count = evolution.extend(count, bits, false, loop);
    auto lowest = [&](Expr start, Value like) {
      return expander.recipeFor(write.stride > 0 ? start : evolution.add(start, count, write.stride), like,
                                place);
    };
    Expr size = evolution.scale(evolution.add(count, 1), std::abs(write.stride));
    Expander::Recipe to = lowest(write.start, address),
                     from = write.source ? lowest(motionOfSource(write).start, write.source) : to;
    if (!to || !from || !expander.canExpand(size, place))
      return;
    Access access = {.align = fn.access(write.inst).align};
    if (write.source)
      access.sourceAlign =
          write.reader == write.inst ? fn.access(write.inst).sourceAlign : fn.access(write.reader).align;
    // The braces fix the order of the expansions.
    std::array operands{expander.expand(to, place), write.source ? expander.expand(from, place) : write.byte,
                        expander.expand(size, place)};
    Value call = fn.insert(Operation::accessing(op, {}, access), operands, place, fn.loc(write.inst));
    for (Value inst : members)
      eraseWithOperands(fn, inst);
    round.context.count("loop-idiom.calls-made");
    round.context.remark(Remark::Kind::Passed, "loop-idiom", "Replaced", fn, call,
                         [&] { return "the loop's stores became a " + spelling(op).str(); });
  }

  LoopRound &round;
  Function &fn;
  const Loops &forest;
  ScalarEvolution &evolution;
  LazyAliases &aliases;
  Loop loop;
  Expander expander;
  Value place;
  SmallVector<Value, 8> accesses;
};

} // namespace

void recognizeIdioms(LoopRound &round) {
  // A GPU has no library to call: its code generator would write the loop again.
  if (round.fn.module().isGpu())
    return;
  SmallVector<Loop, 8> candidates = round.closeMembers(
      [&](Loop loop) { return round.forest.isInnermost(loop) && mayBeIdiom(round, loop); });
  ScalarEvolution &evolution = round.evolution();
  LazyAliases aliases(round.fn, round.context);
  for (Loop loop : candidates)
    IdiomRecognizer(round, evolution, aliases, loop).run();
}

} // namespace hone
