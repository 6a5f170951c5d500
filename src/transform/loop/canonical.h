// The canonical form of loops.
//
// A simple loop has a preheader, one back edge from a block that lies in no inner loop, and dedicated exits:
// no edge from outside the loop leads to a block that it exits to. A loop is closed if its values leave it
// only through phis in those blocks, so whoever copies or reshapes it has only those phis to repair.
#pragma once

#include "analysis/loops.h"

namespace hone {

/// The pass `loop-simplify`. A loop stays as it is where that would split an edge of an indirectbr or a
/// callbr.
void simplifyLoops(Function &fn, Context &context);

/// Whether `simplifyLoops`, which has run, could do its work on this loop.
bool isSimple(const Function &fn, const Loops &forest, Loop loop);

/// Adds a phi that is `v` on every edge.
inline Value addExitPhi(Function &fn, Block exit, Value v) {
  return fn.addPhi(exit, fn.type(v), SmallVector<Value, 4>(fn.incoming(exit).size(), v));
}

/// Closes the loop for the values of `blocks`, and appends the phis that this takes. Returns false if a use
/// that cannot go through a phi remains outside: that of a token, or a lifetime marker. It also refuses a
/// loop that hundreds of values leave by hundreds of edges.
bool closeLoop(Function &fn, Context &context, const Loops &forest, Loop loop, ArrayRef<Block> blocks,
               SmallVectorImpl<Value> &newPhis);

/// The pass `lcssa`: makes all loops simple, and closes them.
void closeLoops(Function &fn, Context &context);

} // namespace hone
