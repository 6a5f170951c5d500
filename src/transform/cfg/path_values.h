// What values are when control takes one short path: phis are their operands on it, and conditions are what
// its branches say.
#pragma once

#include "ir/function.h"

namespace hone {

class PathValues {
public:
  /// `path` lists consecutive edges from the last to the first. None of them may lead to a loop header, so
  /// that no value is defined twice on it.
  PathValues(Function &fn, ArrayRef<Edge> path) : fn(fn), path(path) {}

  /// Takes a select to be one of its arms.
  void suppose(Value select, Value arm) { supposed = {select, arm}; }

  /// The edge by which the branch or switch at the end of the path leaves; none if that is open.
  Edge exitEdge();

  /// After `exitEdge`: whether a longer path, through the source of the first edge, might settle it.
  bool dependsOnEarlierEdge() const { return metOpenValue; }

private:
  /// An equal value that is available where the path starts, or none.
  Value evaluate(Value v, unsigned depth);
  Value evaluateInstruction(Value inst, unsigned depth);
  Value refine(Value v);
  Edge edgeInto(Block b) const;
  /// The first answer that `ask` has for an edge that was taken.
  template <typename Ask> auto findOnPath(Ask ask) const;
  std::optional<bool> decideByUses(IntPredicate p, Value a, Value b) const;
  std::optional<bool> decideCompare(IntPredicate p, Value a, Value b) const;

  Function &fn;
  ArrayRef<Edge> path;
  std::pair<Value, Value> supposed;
  bool metOpenValue = false;
};

} // namespace hone
