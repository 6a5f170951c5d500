#include "transform/scalar/sroa.h"

#include "ir/address.h"
#include "transform/scalar/mem2reg.h"
#include "transform/scalar/sroa_prepare.h"
#include "transform/scalar/sroa_rewrite.h"

#include "llvm/ADT/DenseSet.h"

namespace hone {

namespace {

/// Each round frees the slots whose addresses were kept in those that the round before promoted.
constexpr unsigned MaxRounds = 8;
/// Each preparation of a slot may uncover another level of selects and phis.
constexpr unsigned MaxPreparations = 6;
/// The branches that one run may add. Each takes time for the length of its block.
constexpr unsigned MaxBranches = 64;
/// How many accesses may be partitioned for each instruction of the function, and beyond that.
constexpr int64_t StepsPerInstruction = 32, ExtraSteps = 8192;

class Splitter {
public:
  Splitter(Function &fn, Context &context, SlotVariables &variables, SroaOptions options)
      : fn(fn), context(context), variables(variables), survey(context.scratch<SlotSurvey>()),
        branchesLeft(options.preserveCfg ? 0 : MaxBranches),
        stepsLeft(StepsPerInstruction * fn.instructionCount() + ExtraSteps) {}

  void run(SmallVectorImpl<Value> &slots);

private:
  void enqueue(Value slot);
  void drainQueue();
  void split(Value slot, Untyped untyped);
  bool surveyAndPrepare(Value slot);
  void eraseNeedlessUses();
  void revisitPartners();

  Function &fn;
  Context &context;
  SlotVariables &variables;
  SlotSurvey &survey;
  unsigned branchesLeft;
  int64_t stepsLeft;

  SmallVector<Value, 32> queue;
  llvm::SmallDenseSet<Value, 32> queued;
  SmallVector<Value, 8> undecided; ///< Slots that wait for a copy to tell their type.
  SmallVector<Value, 32> promotable;
  SmallVector<std::pair<Value, Value>, 16> blocked; ///< Slots, each with its obstacle.
  SmallVector<Value, 8> partners;                   ///< The addresses in copies that were changed.
  SmallVector<Partition, 16> partitions;
};

void Splitter::run(SmallVectorImpl<Value> &slots) {
  for (unsigned round = 0; round < MaxRounds && !slots.empty(); ++round) {
    for (Value slot : slots)
      enqueue(slot);
    drainQueue();
    while (!undecided.empty()) {
      for (Value slot : std::exchange(undecided, {}))
        split(slot, Untyped::Guess);
      drainQueue();
    }
    promoteSlots(fn, context, variables, promotable, Aggregates::Promote);
    promotable.clear();
    slots.clear();
    llvm::erase_if(blocked, [&](std::pair<Value, Value> entry) {
      if (fn.is(entry.second, Op::None))
        slots.push_back(entry.first);
      return fn.is(entry.second, Op::None);
    });
  }
}

void Splitter::enqueue(Value slot) {
  if (fn.is(slot, Op::Alloca) && fn.block(slot) == fn.entry() && queued.insert(slot).second)
    queue.push_back(slot);
}

void Splitter::drainQueue() {
  // The queue grows meanwhile.
  for (size_t done = 0; done != queue.size();) {
    Value slot = queue[done++];
    queued.erase(slot);
    split(slot, Untyped::Wait);
  }
  queue.clear();
}

void Splitter::split(Value slot, Untyped untyped) {
  if (stepsLeft > 0 && surveyAndPrepare(slot) && partitionSlot(fn, survey, untyped, partitions)) {
    bool staysWhole =
        partitions.size() == 1 && partitions[0].inMemory() && partitions[0].size() == survey.size;
    if (staysWhole) {
      partitions[0].piece = slot;
    } else {
      rewriteSlot(fn, survey, partitions, variables, partners);
      context.count("sroa.slots-split");
    }
    for (const Partition &partition : partitions) {
      if (!partition.inMemory())
        promotable.push_back(partition.piece);
      else if (partition.isUndecided)
        undecided.push_back(partition.piece);
    }
  }
  revisitPartners();
}

/// Returns whether the survey now holds nothing but accesses that can be partitioned.
bool Splitter::surveyAndPrepare(Value slot) {
  for (unsigned pass = 0; pass < MaxPreparations && fn.is(slot, Op::Alloca); ++pass) {
    bool understood = survey.run(fn, slot);
    stepsLeft -= survey.accesses.size() + survey.addresses.size();
    if (!understood) {
      if (survey.obstacle)
        blocked.emplace_back(slot, survey.obstacle);
      return false;
    }
    if (!survey.indirect.empty()) {
      if (!unfoldIndirectAccesses(fn, survey, branchesLeft))
        return false;
      continue;
    }
    eraseNeedlessUses();
    if (survey.aggregates.empty() && survey.innerCopies.empty())
      return true;
    for (Value access : survey.aggregates)
      if (fn.isInstruction(access))
        expandAggregateAccess(fn, access);
    for (Value copy : survey.innerCopies)
      enqueue(detourInnerCopy(fn, copy));
  }
  return false;
}

void Splitter::eraseNeedlessUses() {
  for (Value inst : survey.needless) {
    if (isMemTransfer(fn.op(inst)))
      partners.append({fn.operand(inst, 0), fn.operand(inst, 1)});
    if (fn.isUsed(inst))
      fn.replaceAllUses(inst, fn.undef(fn.type(inst)));
    if (fn.isInstruction(inst))
      fn.erase(inst);
  }
  if (!survey.needless.empty())
    llvm::erase_if(survey.accesses, [&](const SlotAccess &access) { return fn.is(access.user, Op::None); });
}

void Splitter::revisitPartners() {
  for (Value address : partners)
    enqueue(underlyingObject(fn, address));
  partners.clear();
}

} // namespace

void splitStackSlots(Function &fn, Context &context, SroaOptions options) {
  if (fn.count(Op::Alloca) == 0)
    return;
  SlotVariables variables(fn);
  SmallVector<Value, 32> slots = entryAllocas(fn);
  promoteSlots(fn, context, variables, slots, Aggregates::Leave);
  if (!slots.empty())
    Splitter(fn, context, variables, options).run(slots);
}

} // namespace hone
