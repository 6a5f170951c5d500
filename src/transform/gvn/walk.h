// The workhorse: one pessimistic pass down the dominator tree that does the work of LLVM's InstCombine,
// EarlyCSE and CorrelatedValuePropagation together.
//
// An instruction is visited once, after its operands, and is then simplified, rewritten by what dominating
// branches say and by the peephole rules, and looked up among the values that dominate it (Briggs, Cooper and
// Simpson, "Value Numbering", 1997; Click, "Global Code Motion / Global Value Numbering", 1995). Branches
// fold on the way, so dead code is never visited and the phis after it are seen without it.
#pragma once

#include "ir/context.h"

namespace hone {

/// What the walk does besides applying `simplify` and erasing what is dead.
struct WalkOptions {
  bool combine = true;    ///< Apply the rewrite rules.
  bool number = true;     ///< Reuse equal values, and what was loaded or stored.
  bool predicates = true; ///< Use what branches and assumes say.
  bool branches = true;   ///< Remove the edges that cannot be taken.
};

void walk(Function &fn, Context &context, WalkOptions options);

} // namespace hone
