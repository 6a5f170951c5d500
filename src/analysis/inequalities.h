// A small prover of linear inequalities between the values of a function, for removing checks.
//
// The goal is `form >= 0` over the true integers. The search takes the variable of the goal that is defined
// last and gets rid of it: by a fact that bounds it (a step of Fourier-Motzkin elimination, with rounding as
// in Pugh, "The Omega Test", 1991), by cases if it is a select, and by cases over the incoming edges if it is
// a phi. On a back edge the goal itself may be assumed, which is induction (as in Suzuki and Ishihata,
// "Implementation of an Array Bound Checker", 1977).
//
// Nothing is kept between questions, and each has a fixed budget of steps.
#pragma once

#include "analysis/dominators.h"

namespace hone {

/// What holds for as long as an edge is not taken: the load, if there is one, gives `loaded`.
struct Untaken {
  Edge edge;
  Value load = {}, loaded = {};
};

/// Whether the i1 `condition` is `truth` or poison whenever the instruction `at` runs.
bool proveCondition(const Function &fn, const Dominators &tree, Value condition, bool truth, Value at);

/// Whether an edge of a branch is never taken. What only that edge leads to is taken not to have run.
bool proveNeverTaken(const Function &fn, const Dominators &tree, Untaken untaken);

/// Whether a `with.overflow` intrinsic never overflows.
bool proveNoOverflow(const Function &fn, const Dominators &tree, Value checked);

} // namespace hone
