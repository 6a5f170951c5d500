#include "transform/vector/slp_tree.h"

#include "simplify/term.h"
#include "transform/utils/replace.h"
#include "transform/vector/lanes.h"

namespace hone {

namespace {

constexpr unsigned MaxDepth = 12, MaxBundles = 64;
/// How many levels of operands decide which way round a commutative operation is taken.
constexpr unsigned LookAhead = 2;
/// A scalar with more uses is not worth moving into a vector.
constexpr unsigned MaxUses = 32;
constexpr unsigned MaxPhiOperands = 4;
/// How much more an instruction counts if it lies in a loop that the root is outside of.
constexpr int LoopWeight = 8;

/// The operation that may share a bundle with `op`.
Op counterpart(Op op) {
  return op == Op::Add    ? Op::Sub
         : op == Op::Sub  ? Op::Add
         : op == Op::FAdd ? Op::FSub
         : op == Op::FSub ? Op::FAdd
                          : op;
}

bool isIdentity(ArrayRef<int> picks) {
  return llvm::all_of(llvm::enumerate(picks),
                      [](auto pick) { return pick.value() == static_cast<int>(pick.index()); });
}

} // namespace

Value lastOf(const Function &fn, ArrayRef<Value> insts) {
  return *llvm::max_element(insts, [&](Value a, Value b) { return fn.comesBefore(a, b); });
}

Access mergedAccess(const Function &fn, Value lowest, ArrayRef<Value> accesses) {
  Access merged = fn.access(lowest);
  if (llvm::any_of(accesses, [&](Value each) { return fn.access(each).tbaa != merged.tbaa; }))
    merged.tbaa = {};
  return merged;
}

SlpTree::SlpTree(Function &fn, const Costs &costs, AliasAnalysis &aliases, const Loops &forest,
                 ArrayRef<Value> roots, ArrayRef<Value> consumers, Value place, ArrayRef<Value> stillNeeded)
    : fn(fn), costs(costs), aliases(aliases), forest(forest), lanes(roots.size()), rootPlace(place),
      consumers(consumers.begin(), consumers.end()) {
  addBundle(Scalars(roots), place, 0);
  findSurvivors(stillNeeded);
  for (const Bundle &bundle : bundles) {
    int weight = weightOf(bundle.place);
    saving -= weight * static_cast<int>(price(bundle));
    for (Value scalar : bundle.scalars)
      if (bundle.kind != Kind::Packed && !survivors.contains(scalar))
        saving += weight * static_cast<int>(costs.ofScalar(scalar));
  }
  for (Value scalar : extracted)
    saving -= weightOf(scalar);
}

//===--- Growing ---===//

unsigned SlpTree::addBundle(const Scalars &scalars, Value userPlace, unsigned depth) {
  if (auto known = bundleOf.find(scalars[0]);
      known != bundleOf.end() && bundles[known->second].scalars == scalars)
    return known->second;
  unsigned index = bundles.size();
  Bundle bundle = {.scalars = scalars, .place = userPlace};
  if (depth < MaxDepth && index < MaxBundles)
    bundle.kind = classify(bundle);
  if (bundle.kind == Kind::Packed) {
    findSources(bundle);
    bundles.push_back(std::move(bundle));
    return index;
  }
  Block home = fn.block(scalars[0]);
  bool isPhi = bundle.kind == Kind::Phi;
  Value place = bundle.place = isPhi ? fn.insertionPoint(home) : fn.next(lastOf(fn, scalars));
  for (Value scalar : scalars)
    bundleOf[scalar] = index;
  bool isLeaf = bundle.kind == Kind::Load;
  bundles.push_back(std::move(bundle));
  if (!isLeaf)
    for (auto [position, operands] : llvm::enumerate(operandsOf(scalars))) {
      unsigned operand = isPhi ? addBundle(operands, fn.terminator(fn.source(fn.incoming(home)[position])), 0)
                               : addBundle(operands, place, depth + 1);
      bundles[index].operands.push_back(operand);
    }
  return index;
}

SlpTree::Kind SlpTree::classify(Bundle &bundle) {
  Term first(fn, bundle.scalars[0]);
  // A scalar may stay besides its lane, and two freezes need not agree.
  if (!first.is(Op::Load) && !first.is(Op::Phi) && (first.is(Op::Freeze) || !hasVectorForm(fn, first)))
    return Kind::Packed;
  bool alternates = false;
  for (auto [lane, value] : llvm::enumerate(bundle.scalars)) {
    Term scalar(fn, value);
    alternates |= scalar.op() != first.op();
    if ((scalar.op() != first.op() && scalar.op() != counterpart(first.op())) ||
        fn.block(scalar) != fn.block(first) || scalar.operation().detail != first.operation().detail ||
        scalar[0].type() != first[0].type() || bundleOf.contains(scalar) || consumers.contains(scalar) ||
        fn.useCount(scalar) > MaxUses ||
        llvm::is_contained(ArrayRef(bundle.scalars).take_front(lane), value) ||
        (staysScalar(first.op(), 1) && scalar[1] != first[1]))
      return Kind::Packed;
  }
  if (first.is(Op::Load))
    return areAdjacentLoads(bundle) ? Kind::Load : Kind::Packed;
  if (first.is(Op::Phi))
    return canMergePhis(bundle.scalars) ? Kind::Phi : Kind::Packed;
  return alternates ? Kind::Alternating : Kind::Lanewise;
}

bool SlpTree::canMergePhis(const Scalars &scalars) const {
  Type type = fn.type(scalars[0]);
  ArrayRef<Edge> edges = fn.incoming(fn.block(scalars[0]));
  // The edge of an invoke may carry its result, and those of an indirect branch cannot be told apart.
  return isStorableLaneType(type) && !type.isPointer() && edges.size() <= MaxPhiOperands &&
         llvm::all_of(edges, [&](Edge e) {
           return fn.canSplit(e) && !fn.is(fn.terminator(fn.source(e)), Op::Invoke);
         });
}

bool SlpTree::areAdjacentLoads(Bundle &bundle) {
  Type type = fn.type(bundle.scalars[0]);
  if (!isStorableLaneType(type))
    return false;
  auto size = static_cast<int64_t>(fn.types().size(type));
  SmallVector<Footprint, 8> footprints;
  SmallVector<int, 8> elements;
  for (Value load : bundle.scalars) {
    const LinearAddress &address = footprints.emplace_back(aliases.footprint(locationOf(fn, load))).address;
    int64_t distance = address.distanceFrom(footprints[0].address);
    if (!fn.access(load).isSimple() || !address.isParallelTo(footprints[0].address) || distance % size != 0 ||
        distance / size <= -int64_t{lanes} || distance / size >= lanes ||
        llvm::is_contained(elements, distance / size))
      return false;
    elements.push_back(static_cast<int>(distance / size));
  }
  int lowest = *llvm::min_element(elements);
  if (*llvm::max_element(elements) - lowest + 1 != static_cast<int>(lanes))
    return false;

  // All of them now happen at the last one. The consumers are then still to come, unless a phi led here.
  Value last = lastOf(fn, bundle.scalars);
  bool consumersWait = fn.block(last) == fn.block(rootPlace) && fn.comesBefore(last, rootPlace);
  SmallVector<const Footprint *, 8> waiting;
  for (const Footprint &footprint : footprints)
    waiting.push_back(&footprint);
  unsigned distance = 0;
  for (Value at = last; !waiting.empty(); at = fn.previous(at)) {
    if (++distance > MaxSinkDistance)
      return false;
    if (const Value *load = llvm::find(bundle.scalars, at); load != bundle.scalars.end())
      llvm::erase(waiting, &footprints[load - bundle.scalars.begin()]);
    else if (!isPure(fn.op(at)) && !(consumersWait && consumers.contains(at)) &&
             llvm::any_of(waiting,
                          [&](const Footprint *read) { return aliases.mayWrite(at, forReordering(*read)); }))
      return false;
  }
  for (int element : elements)
    bundle.picks.push_back(element - lowest);
  return true;
}

/// Notes if the scalars are all lanes of one or two vectors of one type.
void SlpTree::findSources(Bundle &bundle) const {
  for (Value value : bundle.scalars) {
    Term scalar(fn, value);
    bool isLane =
        scalar.is(Op::ExtractElement) && scalar[1].isInt() && scalar[1].bits().ult(scalar[0].type().lanes());
    if (isLane && !llvm::is_contained(bundle.sources, Value(scalar[0])))
      bundle.sources.push_back(scalar[0]);
    if (!isLane || bundle.sources.size() > 2 || scalar[0].type() != fn.type(bundle.sources[0])) {
      bundle.sources.clear();
      return;
    }
    unsigned skipped = scalar[0] == bundle.sources[0] ? 0 : scalar[0].type().lanes();
    bundle.picks.push_back(static_cast<int>(skipped + scalar[1].bits().getZExtValue()));
  }
}

/// How well `b` would do in the lane after `a`.
unsigned SlpTree::likeness(Value a, Value b, unsigned depth) {
  Term left(fn, a), right(fn, b);
  if (a == b || (left.isConstant() && right.isConstant()))
    return 3;
  if (!fn.isInstruction(a) || (left.op() != right.op() && left.op() != counterpart(right.op())))
    return 0;
  if (left.is(Op::Load))
    return aliases.address(left[0]).isParallelTo(aliases.address(right[0]))
               ? 2 + 2 * (aliases.address(right[0]).distanceFrom(aliases.address(left[0])) ==
                          static_cast<int64_t>(fn.types().size(left.type())))
               : 1;
  if (left.is(Op::ExtractElement))
    return left[0] == right[0] ? 4 : 1;
  if (depth == 0 || !isPure(left.op()))
    return 1;
  if (fn.operandCount(a) == 1)
    return 1 + likeness(left[0], right[0], depth);
  unsigned straight = likeness(left[0], right[0], depth - 1) + likeness(left[1], right[1], depth - 1);
  unsigned crossed = isCommutative(right.op())
                         ? likeness(left[0], right[1], depth - 1) + likeness(left[1], right[0], depth - 1)
                         : 0;
  return 1 + std::max(straight, crossed);
}

SmallVector<SlpTree::Scalars, 3> SlpTree::operandsOf(const Scalars &scalars) {
  Op op = fn.op(scalars[0]);
  SmallVector<Scalars, 3> operands(staysScalar(op, 1) ? 1 : fn.operandCount(scalars[0]));
  for (auto [lane, scalar] : llvm::enumerate(scalars)) {
    for (auto [index, list] : llvm::enumerate(operands))
      list.push_back(fn.operand(scalar, index));
    if (lane == 0 || !(isCommutative(fn.op(scalar)) || op == Op::FMulAdd || op == Op::Fma))
      continue;
    Scalars &left = operands[0], &right = operands[1];
    auto fit = [&, before = lane - 1](Value toLeft, Value toRight) {
      return likeness(left[before], toLeft, LookAhead) + likeness(right[before], toRight, LookAhead);
    };
    if (fit(right[lane], left[lane]) > fit(left[lane], right[lane]))
      std::swap(left[lane], right[lane]);
  }
  return operands;
}

//===--- Pricing ---===//

void SlpTree::findSurvivors(ArrayRef<Value> stillNeeded) {
  SmallVector<Value, 16> pending;
  auto keep = [&](Value scalar) {
    if (bundleOf.contains(scalar) && survivors.insert(scalar).second)
      pending.push_back(scalar);
  };
  llvm::for_each(stillNeeded, keep);
  for (const Bundle &bundle : bundles)
    for (Value scalar : bundle.scalars) {
      if (bundle.kind == Kind::Packed) {
        keep(scalar);
        continue;
      }
      bool isExtracted = false;
      for (auto [user, index] : fn.uses(scalar)) {
        // The tree does not compute addresses.
        bool isAddress = index == 0 && (fn.is(user, Op::Load) || fn.is(user, Op::Store));
        if (!isAddress && (bundleOf.contains(user) || consumers.contains(user)))
          continue;
        bool isSooner =
            fn.block(user) == fn.block(scalar) && !fn.is(user, Op::Phi) && fn.comesBefore(user, bundle.place);
        if (isSooner || isAddress || bundle.kind == Kind::Load)
          keep(scalar);
        isExtracted = true;
      }
      if (isExtracted)
        extracted.push_back(scalar);
    }
  while (!pending.empty())
    for (Value operand : fn.operands(pending.pop_back_val()))
      keep(operand);
  llvm::erase_if(extracted, [&](Value scalar) { return survivors.contains(scalar); });
}

int SlpTree::weightOf(Value inst) const {
  Loop loop = forest.loopOf(fn.block(inst));
  return loop && !forest.contains(loop, fn.block(rootPlace)) ? LoopWeight : 1;
}

unsigned SlpTree::pricePacking(const Bundle &bundle) const {
  Type vector = vectorOf(bundle.scalars[0]);
  if (!bundle.sources.empty())
    return isIdentity(bundle.picks) && fn.type(bundle.sources[0]) == vector ? 0 : costs.shuffle(vector);
  auto variables = llvm::count_if(bundle.scalars, [&](Value scalar) { return !fn.isConstant(scalar); });
  // The back end packs what is invariant before the loop.
  Loop loop = forest.loopOf(fn.block(bundle.place));
  if (variables == 0 ||
      (loop && llvm::all_of(bundle.scalars, [&](Value scalar) { return forest.isInvariant(loop, scalar); })))
    return 0;
  if (llvm::all_equal(bundle.scalars))
    return vector.isFloatOrVector() ? 1 : 2;
  return llvm::divideCeil(costs.eachLane(vector) * variables, lanes);
}

unsigned SlpTree::price(const Bundle &bundle) const {
  Term first(fn, bundle.scalars[0]);
  Type vector = vectorOf(first);
  if (bundle.kind == Kind::Packed)
    return pricePacking(bundle);
  if (bundle.kind == Kind::Phi)
    return 0;
  if (bundle.kind == Kind::Load)
    return costs.access(vector) + (isIdentity(bundle.picks) ? 0 : costs.shuffle(vector));
  if (bundle.kind == Kind::Alternating)
    return 2 * costs.lanewise(first.op(), vector) + costs.shuffle(vector);
  if (isCast(first.op()))
    return costs.cast(first.op(), vectorOf(first[0]), vector);
  const Scalars &last = bundles[bundle.operands.back()].scalars;
  OperandKind kind = !llvm::all_equal(last)   ? OperandKind::Varying
                     : fn.isConstant(last[0]) ? kindOfConstant(fn, last[0])
                                              : OperandKind::Uniform;
  return costs.lanewise(first.op(), vectorOf(last[0]), kind);
}

//===--- Emitting ---===//

Value SlpTree::emit() {
  Value root = emit(0);
  while (!openPhis.empty()) {
    const Bundle &phi = bundles[openPhis.pop_back_val()];
    for (auto [position, operand] : llvm::enumerate(phi.operands))
      fn.setOperand(phi.vector, position, emit(operand));
  }
  for (Value scalar : extracted) {
    const Bundle &bundle = bundles[bundleOf.lookup(scalar)];
    Builder builder(fn, bundle.place);
    builder.loc = fn.loc(scalar);
    fn.replaceAllUses(scalar, extractLane(builder, bundle.vector,
                                          llvm::find(bundle.scalars, scalar) - bundle.scalars.begin()));
  }
  return root;
}

Value SlpTree::emit(unsigned index) {
  Bundle &bundle = bundles[index];
  if (bundle.vector)
    return bundle.vector;
  if (bundle.kind == Kind::Phi) {
    openPhis.push_back(index);
    return bundle.vector = fn.addPhi(fn.block(bundle.place), vectorOf(bundle.scalars[0]));
  }
  SmallVector<Value, 3> operands;
  for (unsigned operand : bundle.operands)
    operands.push_back(emit(operand));
  Builder builder(fn, bundle.place);
  if (bundle.kind == Kind::Packed)
    return bundle.vector =
               bundle.sources.empty()
                   ? buildVector(builder, bundle.scalars)
                   : shuffle(builder, bundle.sources[0],
                             bundle.sources.size() > 1 ? bundle.sources[1] : Value(), bundle.picks);
  builder.loc = fn.loc(bundle.scalars[0]);
  return bundle.vector =
             bundle.kind == Kind::Load ? emitLoad(builder, bundle) : emitOperation(builder, bundle, operands);
}

Value SlpTree::emitLoad(Builder &builder, const Bundle &bundle) {
  Value lowest = bundle.scalars[llvm::find(bundle.picks, 0) - bundle.picks.begin()];
  Value loaded =
      builder.load(vectorOf(lowest), fn.operand(lowest, 0), mergedAccess(fn, lowest, bundle.scalars));
  return shuffle(builder, loaded, {}, bundle.picks);
}

Value SlpTree::emitOperation(Builder &builder, const Bundle &bundle, ArrayRef<Value> operands) {
  Value first = bundle.scalars[0];
  Operation operation = fn.operation(first);
  operation.type = vectorOf(first);
  SmallVector<int, 8> picks;
  for (Value scalar : bundle.scalars) {
    operation.flags &= fn.flags(scalar);
    picks.push_back(static_cast<int>(picks.size() + (fn.is(scalar, operation.op) ? 0 : lanes)));
  }
  if (staysScalar(operation.op, 1))
    return builder.build(operation, {operands[0], fn.operand(first, 1)});
  Value result = builder.build(operation, operands);
  if (bundle.kind == Kind::Lanewise)
    return result;
  operation.op = counterpart(operation.op);
  return shuffle(builder, result, builder.build(operation, operands), picks);
}

void SlpTree::eraseScalars() {
  // What has not survived is used only within the tree, but a cycle would keep itself alive.
  for (const Bundle &bundle : bundles)
    for (Value scalar : bundle.scalars)
      if (bundle.kind == Kind::Phi && fn.is(scalar, Op::Phi) && !survivors.contains(scalar))
        fn.replaceAllUses(scalar, fn.poison(fn.type(scalar)));
  for (const Bundle &bundle : bundles)
    for (Value scalar : bundle.scalars)
      eraseIfDead(fn, scalar);
}

} // namespace hone
