// How each load and store of a loop moves through memory, and which of them share one vector access.
#include "transform/vector/loop_plan.h"

#include "ir/address.h"
#include "transform/utils/accesses.h"

namespace hone {

using MemoryAccess = LoopPlan::MemoryAccess;
using Pattern = LoopPlan::Pattern;

namespace {

constexpr unsigned MaxAccesses = 96, MaxFactor = 8;
/// Constant strides and offsets stay within so many bits, so that arithmetic on them cannot overflow.
constexpr unsigned SmallBits = 28;

/// An index that is computed in narrow arithmetic and then extended is affine only as long as that does not
/// wrap. Returns the address on that assumption, which it adds to the checks.
Expr assumeNoWrap(LoopPlanner &planner, Expr address) {
  ScalarEvolution &evolution = planner.evolution;
  LoopPlan &plan = planner.plan;
  using Kind = Polynomials::Kind;
  if (!address || evolution[address].kind != Kind::Sum)
    return {};
  unsigned bits = evolution.width(address);
  Expr result = address;
  for (auto [term, factor] : evolution[address].terms) {
    Kind extension = evolution[term].kind;
    if (evolution.isInvariant(term, plan.loop) || (extension != Kind::ZExt && extension != Kind::SExt))
      continue;
    Expr narrow = evolution[term].terms[0].operand;
    Polynomials::Affine motion = evolution.asAffine(narrow, plan.loop);
    std::optional<int64_t> step = motion ? evolution.asConstant(motion.step) : std::nullopt;
    if (!step || !llvm::isIntN(SmallBits, *step) || bits < 2 * evolution.width(narrow) || bits < 64)
      return {};
    Expr start = evolution.resize(motion.start, bits, extension);
    // Both the count and the last index, less the least one, must be below the number of narrow values.
    int64_t values = int64_t{1} << evolution.width(narrow);
    Expr last = evolution.add(evolution.add(start, plan.backEdgesTaken, *step),
                              extension == Kind::SExt ? values / 2 : 0);
    auto staysBelow = [&](Expr e) {
      return planner.addCheck(evolution.add(e, -values), evolution.constant(bits, -values));
    };
    if (!staysBelow(last) ||
        (plan.mostIterations > static_cast<uint64_t>(values) && !staysBelow(plan.backEdgesTaken)))
      return {};
    Expr wide = evolution.add(start, evolution.counter(plan.loop, bits), *step);
    result = evolution.add(evolution.add(result, term, -static_cast<uint64_t>(factor)), wide, factor);
  }
  return result;
}

/// Gives the access a stream if its address is affine.
void findStream(LoopPlanner &planner, MemoryAccess &access) {
  Function &fn = planner.fn;
  ScalarEvolution &evolution = planner.evolution;
  LoopPlan &plan = planner.plan;
  Value pointer = fn.operand(access.inst, 0);
  Expr address = evolution.of(pointer, plan.loop);
  size_t checks = plan.checks.size();
  Polynomials::Affine motion = evolution.asAffine(address, plan.loop);
  if (Expr assumed = motion ? Expr() : assumeNoWrap(planner, address))
    motion = evolution.asAffine(assumed, plan.loop);
  Value base = motion ? evolution.baseOf(pointer) : Value();
  if (base && fn.is(base, Op::Global)) {
    GlobalAddress inside = fn.operation(base).globalAddress();
    Value whole = fn.constGlobal(inside.global);
    Expr rest = evolution.subtract(motion.start, evolution.of(base));
    motion.start = evolution.add(evolution.add(rest, evolution.of(whole)), inside.offset);
    base = whole;
  }
  if (!base || !planner.canExpand(evolution.of(base)) || !planner.canExpand(motion.step) ||
      !planner.canExpand(evolution.subtract(motion.start, evolution.of(base))) ||
      !llvm::isIntN(SmallBits, evolution.asConstant(motion.step).value_or(0))) {
    plan.checks.truncate(checks);
    return;
  }
  if (int64_t offset = evolution[motion.start].constant; llvm::isIntN(SmallBits, offset))
    access.offset = offset;
  Expr start = evolution.add(motion.start, -access.offset);
  access.pattern = evolution.isZero(motion.step) ? Pattern::Invariant : Pattern::Strided;
  for (const LoopPlan::Stream &stream : plan.streams) {
    if (stream.base == base && stream.start == start && stream.stride == motion.step)
      return;
    ++access.stream;
  }
  plan.streams.push_back({base, start, motion.step});
}

/// Code in the style of BLAS takes all its strides as arguments, and they are mostly 1. Checks for that.
void assumeUnitStrides(LoopPlanner &planner) {
  LoopPlan &plan = planner.plan;
  ScalarEvolution &evolution = planner.evolution;
  auto isCountedInElements = [&](const MemoryAccess &access) {
    const Polynomials::Node &stride = evolution[plan.streams[access.stream].stride];
    if (stride.kind != Polynomials::Kind::Sum)
      return access.size == 1;
    return stride.constant == 0 && stride.terms.size() == 1 && stride.terms[0].factor == access.size;
  };
  auto strided = llvm::make_filter_range(
      plan.accesses, [](const MemoryAccess &access) { return access.pattern == Pattern::Strided; });
  if (!llvm::all_of(strided, isCountedInElements))
    return;
  for (const MemoryAccess &access : strided) {
    Expr &stride = plan.streams[access.stream].stride;
    unsigned bits = evolution.width(stride);
    if (!evolution.asConstant(stride) &&
        planner.addCheck(evolution.add(stride, -access.size - 1), evolution.constant(bits, -1)))
      stride = evolution.constant(bits, access.size);
  }
}

/// Whether a conditional load may run in every iteration. Lowers its alignment to what is then certain.
bool trySpeculating(LoopPlanner &planner, MemoryAccess &load) {
  const Function &fn = planner.fn;
  const LoopPlan &plan = planner.plan;
  if (load.pattern == Pattern::Indexed || fn.has(Attr::Sanitized))
    return false;
  for (const MemoryAccess &other : plan.accesses)
    if (other.pattern == load.pattern && other.stream == load.stream && other.offset == load.offset &&
        other.size >= load.size && !plan.isConditional(fn.block(other.inst))) {
      load.align = std::min(load.align, other.align);
      return true;
    }
  const LoopPlan::Stream &stream = plan.streams[load.stream];
  std::optional<int64_t> stride = planner.evolution.asConstant(stream.stride);
  if (!stride || stream.start != planner.evolution.of(stream.base) ||
      (*stride != 0 && !llvm::isUIntN(SmallBits, plan.mostIterations)))
    return false;
  int64_t last = load.offset + (*stride != 0 ? *stride * static_cast<int64_t>(plan.mostIterations - 1) : 0);
  if (std::min(load.offset, last) < 0 ||
      !isDereferenceable(fn, stream.base, std::max(load.offset, last) + load.size, Align()))
    return false;
  load.align = llvm::commonAlignment(knownAlignment(fn, stream.base), load.offset | *stride);
  return true;
}

/// The accesses like `leader`, from it on in the order of the steps, that fit into one stride with it.
LoopPlan::Group gatherGroup(const LoopPlan &plan, ArrayRef<unsigned> candidates, int64_t stride) {
  const MemoryAccess &leader = plan.accesses[candidates[0]];
  LoopPlan::Group group = {.factor = static_cast<unsigned>(std::abs(stride) / leader.size),
                           .isReversed = stride < 0};
  int64_t low = leader.offset, high = leader.offset + leader.size;
  for (unsigned index : candidates) {
    const MemoryAccess &access = plan.accesses[index];
    int64_t newLow = std::min(low, access.offset), newHigh = std::max(high, access.offset + access.size);
    if (access.pattern != Pattern::Strided || access.stream != leader.stream || access.type != leader.type ||
        access.isStore != leader.isStore || (access.offset - leader.offset) % leader.size != 0 ||
        newHigh - newLow > std::abs(stride) || llvm::any_of(group.members, [&](unsigned other) {
          return plan.accesses[other].offset == access.offset;
        }))
      continue;
    if (group.factor > 1 && (access.isMasked || access.isSpeculated))
      continue;
    group.members.push_back(index);
    low = newLow, high = newHigh;
  }
  // Unread elements at the end lie towards the next iteration.
  group.offset = stride > 0 ? low : high + stride;
  return group;
}

} // namespace

unsigned LoopPlan::placeOf(const MemoryAccess &access) const {
  if (access.pattern != Pattern::Contiguous)
    return places.lookup(access.inst);
  const Group &group = groups[access.group];
  return places.lookup(accesses[access.isStore ? group.members.back() : group.members.front()].inst);
}

bool LoopPlanner::addCheck(Expr value, Expr limit) {
  if (!canExpand(value) || !canExpand(limit))
    return false;
  std::optional<int64_t> a = evolution.asConstant(value), b = evolution.asConstant(limit);
  if (a && b)
    return static_cast<uint64_t>(*a) >= static_cast<uint64_t>(*b);
  if (llvm::none_of(plan.checks,
                    [&](LoopPlan::Check check) { return check.value == value && check.limit == limit; }))
    plan.checks.push_back({value, limit});
  return true;
}

Obstacle LoopPlanner::classifyAccesses() {
  for (Block b : forest.blocks(plan.loop))
    for (Value inst : fn.body(b)) {
      plan.declaresScopes |= fn.is(inst, Op::ScopeDecl);
      bool isStore = fn.is(inst, Op::Store);
      if (!isStore && !fn.is(inst, Op::Load))
        continue;
      if (plan.accesses.size() == MaxAccesses)
        return "it has too many loads and stores";
      Type type = accessedType(fn, inst);
      MemoryAccess access = {inst, type, static_cast<int64_t>(fn.types().size(type)), isStore};
      access.align = fn.access(inst).align;
      findStream(*this, access);
      if (isStore && plan.reductionOf(fn.operand(inst, 1)) && access.pattern != Pattern::Invariant)
        return "it stores the partial results of a reduction";
      plan.accesses.push_back(access);
    }
  assumeUnitStrides(*this);
  for (MemoryAccess &access : plan.accesses) {
    if (!plan.isConditional(fn.block(access.inst)))
      continue;
    access.isSpeculated = !access.isStore && trySpeculating(*this, access);
    access.isMasked = !access.isSpeculated;
    if (access.isMasked &&
        (access.pattern != Pattern::Strided || !costs.canMask(access.type) ||
         std::abs(evolution.asConstant(plan.streams[access.stream].stride).value_or(0)) != access.size))
      return access.isStore ? "a store is conditional, and cannot be masked"
                            : "a load is conditional, may be invalid otherwise, and cannot be masked";
  }
  return {};
}

void LoopPlanner::groupAccesses(bool interleave) {
  plan.groups.clear();
  SmallVector<unsigned, 16> order;
  for (const LoopPlan::Step &step : plan.steps) {
    if (step.form != LoopPlan::Form::Memory)
      continue;
    Pattern &pattern = plan.accesses[step.index].pattern;
    if (pattern == Pattern::Contiguous || pattern == Pattern::Strided) {
      pattern = Pattern::Strided;
      order.push_back(step.index);
    }
  }
  for (ArrayRef<unsigned> rest = order; !rest.empty(); rest = rest.drop_front()) {
    const MemoryAccess &leader = plan.accesses[rest[0]];
    int64_t stride = evolution.asConstant(plan.streams[leader.stream].stride).value_or(0);
    int64_t factor = std::abs(stride) / leader.size;
    if (leader.pattern != Pattern::Strided || factor == 0 || stride % leader.size != 0 ||
        factor > (interleave && !leader.isSpeculated ? MaxFactor : 1))
      continue;
    LoopPlan::Group group = gatherGroup(plan, rest, stride);
    if (group.members.size() < group.factor && (leader.isStore || fn.has(Attr::Sanitized)))
      continue;
    for (unsigned member : group.members) {
      plan.accesses[member].pattern = Pattern::Contiguous;
      plan.accesses[member].group = plan.groups.size();
    }
    plan.groups.push_back(std::move(group));
  }
}

} // namespace hone
