// Which values are the same in all threads of a GPU's warp that compute them together.
//
// Divergence starts at the sources of target/divergence.h, and spreads in three ways:
//  - from an operand to its user;
//  - from a branch to the phis of its joins, the blocks that it reaches by two paths with nothing in common;
//  - from a loop that threads leave in different iterations to whatever uses its values outside.
// Joins are found by giving each edge of the branch a label and pushing the labels forward in topological
// order, until the paths have all met (Rosemann, Moll and Hack, "An Abstract Interpretation for SPMD
// Divergence on Reducible Control Flow Graphs", 2021). If threads may enter or run an irreducible cycle
// apart, every phi and all that lies in a cycle counts as divergent.
#pragma once

#include "analysis/loops.h"

namespace hone {

/// It holds until `forest` is recomputed. On a CPU nothing is computed, and everything is uniform.
class Uniformity {
public:
  Uniformity(const Function &fn, const Loops &forest);

  /// Whether the threads that are in `at` together agree on `v`; for a terminator, on the edge. A value that
  /// was made after the analysis is divergent.
  bool isUniform(Value v, Block at) const;

private:
  friend class DivergenceSpreader;

  const Function &fn;
  const Loops &forest;
  SideTable<Value, bool> uniform;
  SideTable<Loop, bool> isLeftApart; ///< Threads may leave the loop in different iterations.
};

/// The pass `print<uniformity>`.
void printUniformity(Function &fn, Context &context);

} // namespace hone
