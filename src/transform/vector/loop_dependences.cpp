// Whether running iterations together keeps the order of the accesses that touch the same bytes.
//
// The vector loop performs one access for all its iterations before it turns to the next. So all is well
// unless the second of two accesses touches what the first does a few iterations later (Allen and Kennedy,
// "Automatic Translation of FORTRAN Programs to Vector Form", 1987). With equal strides that is a matter of
// their distance, which is either known or checked before the loop. Otherwise all that they cover must be
// apart.
#include "transform/vector/loop_plan.h"

#include "llvm/ADT/MapVector.h"

namespace hone {

using MemoryAccess = LoopPlan::MemoryAccess;
using Pattern = LoopPlan::Pattern;

namespace {

/// The numbers strictly between two bounds.
struct Interval {
  int64_t above = INT64_MAX, below = INT64_MIN;

  bool contains(int64_t number) const { return above < number && number < below; }
  void include(Interval other) { *this = {std::min(above, other.above), std::max(below, other.below)}; }
};

/// How far the stream of `second` lies after that of `first` if `second` touches what `first` does between
/// `soonest` and `latest` iterations later.
Interval clashingDistances(const MemoryAccess &first, const MemoryAccess &second, int64_t stride,
                           int64_t soonest, int64_t latest) {
  int64_t gap = first.offset - second.offset;
  return {gap + std::min(stride * soonest, stride * latest) - second.size,
          gap + std::max(stride * soonest, stride * latest) + first.size};
}

/// No vector loop runs more iterations together.
constexpr unsigned Horizon = 1024;

/// For one stream: the fewest iterations from `soonest` on after which `first` touches what `second` did.
std::optional<unsigned> firstClash(const MemoryAccess &first, const MemoryAccess &second, int64_t stride,
                                   int64_t soonest) {
  int64_t lead =
      stride > 0 ? second.offset - first.offset - first.size : first.offset - second.offset - second.size;
  int64_t later =
      stride == 0 ? soonest : std::max(soonest, llvm::divideFloorSigned(lead, std::abs(stride)) + 1);
  if (later < Horizon && clashingDistances(first, second, stride, later, later).contains(0))
    return later;
  return std::nullopt;
}

std::optional<int64_t> commonStride(const LoopPlanner &planner, unsigned a, unsigned b) {
  Expr stride = planner.plan.streams[a].stride;
  return stride == planner.plan.streams[b].stride ? planner.evolution.asConstant(stride) : std::nullopt;
}

/// Orders the accesses of each pair as the vector loop does, and finds what those of one stream allow.
void measureDistances(LoopPlanner &planner, ArrayRef<LoopPlan::Suspects> pairs) {
  LoopPlan &plan = planner.plan;
  plan.suspects.clear();
  plan.reloadDistances.clear();
  plan.safeIterations = Horizon;
  for (LoopPlan::Suspects pair : pairs) {
    if (plan.placeOf(plan.accesses[pair.second]) < plan.placeOf(plan.accesses[pair.first]))
      pair = {pair.second, pair.first, /*isSwapped=*/true};
    const MemoryAccess &first = plan.accesses[pair.first], &second = plan.accesses[pair.second];
    if (first.stream != second.stream) {
      plan.suspects.push_back(pair);
      continue;
    }
    std::optional<int64_t> stride = commonStride(planner, first.stream, second.stream);
    std::optional<unsigned> clash = stride ? firstClash(first, second, *stride, pair.isSwapped ? 0 : 1) : 0;
    plan.safeIterations = std::min(plan.safeIterations, clash.value_or(Horizon));
    if (!stride || first.isStore == second.isStore)
      continue;
    const MemoryAccess &load = first.isStore ? second : first, &store = first.isStore ? first : second;
    if (std::optional<unsigned> distance = firstClash(load, store, *stride, 1))
      plan.reloadDistances.push_back(*distance);
  }
}

/// Equal for the pairs of streams that one check covers: those with one distance, or else the very same.
using CheckKey = std::tuple<Expr, unsigned, unsigned>;

CheckKey checkKeyOf(const LoopPlanner &planner, unsigned a, unsigned b) {
  auto [low, high] = std::minmax(a, b);
  ArrayRef<LoopPlan::Stream> streams = planner.plan.streams;
  Expr distance = commonStride(planner, a, b)
                      ? planner.evolution.subtract(streams[high].start, streams[low].start)
                      : Expr();
  return distance ? CheckKey(distance, 0, 0) : CheckKey({}, low, high);
}

/// The bytes that some accesses of a stream cover in the whole loop.
struct Extent {
  Expr start, length;
};

Extent extentOf(LoopPlanner &planner, unsigned index, Interval offsets) {
  ScalarEvolution &evolution = planner.evolution;
  const LoopPlan::Stream &stream = planner.plan.streams[index];
  Expr travel = evolution.multiply(stream.stride, planner.plan.backEdgesTaken);
  if (!travel)
    return {};
  Expr zero = evolution.constant(evolution.width(travel), 0);
  std::optional<int64_t> stride = evolution.asConstant(stream.stride);
  Expr downwards = !stride       ? evolution.minMax(Polynomials::Kind::SMin, travel, zero)
                   : *stride < 0 ? travel
                                 : zero;
  return {evolution.add(evolution.add(stream.start, downwards), offsets.above + 1),
          evolution.add(evolution.add(travel, downwards, -2), offsets.below - offsets.above - 1)};
}

} // namespace

Obstacle LoopPlanner::findDependences(AliasAnalysis &aliases) {
  SmallVector<Footprint, 8> footprints;
  if (llvm::any_of(plan.accesses, [](const MemoryAccess &access) { return access.isStore; }))
    for (const MemoryAccess &access : plan.accesses)
      footprints.push_back(aliases.footprint(locationOf(fn, access.inst)));
  SmallVector<LoopPlan::Suspects, 16> pairs;
  for (unsigned second = 0; second < footprints.size(); ++second)
    for (unsigned first = 0; first < second; ++first) {
      const MemoryAccess &a = plan.accesses[first], &b = plan.accesses[second];
      if (!a.isStore && !b.isStore)
        continue;
      bool isIndexed = a.pattern == Pattern::Indexed || b.pattern == Pattern::Indexed;
      bool isMeasurable = !isIndexed && a.stream == b.stream && commonStride(*this, a.stream, b.stream);
      // The first access of later iterations overtakes the second.
      if (!isMeasurable &&
          aliases.alias(a.isStore ? forReordering(footprints[first]) : footprints[first], footprints[second],
                        aliases.acrossIterations(plan.header)) == AliasResult::No)
        continue;
      if (isIndexed)
        return "an address cannot be predicted, and may overlap with another";
      pairs.push_back({first, second, /*isSwapped=*/false});
    }

  // A group moves its members, which may be what breaks a dependence.
  for (bool interleave : {true, false}) {
    groupAccesses(interleave);
    measureDistances(*this, pairs);
    if (plan.safeIterations >= 2)
      break;
  }
  if (plan.safeIterations < 2)
    return "an iteration depends on the one before, through memory";

  // What a group reads past its last element belongs to the next iteration, so there must be a complete one.
  for (const LoopPlan::Group &group : plan.groups) {
    int64_t farEnd =
        group.offset + (group.isReversed ? 0 : (group.factor - 1) * plan.accesses[group.members[0]].size);
    if (llvm::none_of(group.members, [&](unsigned member) { return plan.accesses[member].offset == farEnd; }))
      plan.reserveIterations(1 + plan.mayEndMidway);
  }
  llvm::SmallDenseSet<CheckKey, 8> keys;
  for (auto [first, second, isSwapped] : plan.suspects)
    keys.insert(checkKeyOf(*this, plan.accesses[first].stream, plan.accesses[second].stream));
  plan.overlapChecks = keys.size();
  return {};
}

Obstacle LoopPlanner::addOverlapChecks() {
  struct Overlap {
    Interval distances, offsets[2];
  };
  llvm::SmallMapVector<CheckKey, Overlap, 8> overlaps;
  for (auto [firstIndex, secondIndex, isSwapped] : plan.suspects) {
    const MemoryAccess &first = plan.accesses[firstIndex], &second = plan.accesses[secondIndex];
    Overlap &overlap = overlaps[checkKeyOf(*this, first.stream, second.stream)];
    bool isInOrder = first.stream < second.stream;
    overlap.offsets[!isInOrder].include({first.offset - 1, first.offset + first.size});
    overlap.offsets[isInOrder].include({second.offset - 1, second.offset + second.size});
    Interval distances =
        clashingDistances(first, second, commonStride(*this, first.stream, second.stream).value_or(0),
                          isSwapped ? 0 : 1, plan.shapes[0].iterations() - 1);
    overlap.distances.include(isInOrder ? distances : Interval{-distances.below, -distances.above});
  }
  // Each test has the form `x - low < length`, which is right wherever in the address space the bytes lie.
  for (const auto &[key, overlap] : overlaps) {
    auto [distance, low, high] = key;
    Expr value, limit;
    if (distance) {
      value = evolution.add(distance, -overlap.distances.above - 1);
      limit = evolution.constant(evolution.width(plan.backEdgesTaken),
                                 overlap.distances.below - overlap.distances.above - 1);
    } else {
      Extent a = extentOf(*this, low, overlap.offsets[0]);
      Extent b = extentOf(*this, high, overlap.offsets[1]);
      value = evolution.add(evolution.add(evolution.subtract(a.start, b.start), a.length), -1);
      limit = evolution.add(evolution.add(a.length, b.length), -1);
    }
    if (!addCheck(value, limit))
      return "accesses overlap in a way that no check can rule out";
  }
  return {};
}

} // namespace hone
