// Clones a set of blocks within their function, as unswitching, unrolling and versioning do.
#pragma once

#include "transform/utils/copier.h"

#include "llvm/ADT/DenseSet.h"

namespace hone {

/// Whether the block may exist twice. Convergent calls are left to the caller: see `Effects`.
bool canClone(const Function &fn, Block b);

/// One copy of a region. Edges inside the region lead to the copies of their targets. Edges that leave it
/// lead to the same blocks as the originals, and bring their phis the copies of the values. Weights and loop
/// hints are copied, and noalias scopes that the region declares are renewed.
///
/// The caller leads edges into the copy, and repairs uses outside the region other than those phis.
class RegionClone {
public:
  explicit RegionClone(Function &fn) : fn(fn), copier(fn) {}

  /// Before `clone`: has the copy use `value` for `original`, which is a value from outside the region, or
  /// one of its phis. Such a phi is not copied.
  void substitute(Value original, Value value);

  /// Before `clone`: has the copy share the noalias scopes, which is right if it runs in place of the
  /// original.
  void keepScopes() { renewsScopes = false; }

  /// `region` lists each block after those that dominate it, as reverse post-order does. With `fold`, pure
  /// instructions are simplified, up to the first copied phi that has an edge from outside or from later on.
  void clone(ArrayRef<Block> region, bool fold = false);

  /// The copy of a value or a block of the region; anything else stands for itself.
  Value operator[](Value original) { return copier[original]; }
  Block operator[](Block original) const { return copies.lookup_or(original, original); }
  /// The copy of an edge whose source is in the region, as long as neither terminator has been changed.
  Edge operator[](Edge original) const {
    return fn.outgoing((*this)[fn.source(original)])[fn.outgoingIndex(original)];
  }

  /// Redirects an edge that enters the region to the copy of its target. The phis get the same values.
  void enterBy(Edge e);

private:
  void copyPhiOperands(Edge original);
  bool copyPhis(Block original);
  void copyEdges(Block original);

  Function &fn;
  Copier copier;
  llvm::SmallDenseMap<Block, Block, 8> copies;
  llvm::SmallDenseSet<Block, 8> started;
  llvm::SmallDenseSet<Value, 8> substituted;
  bool renewsScopes = true;
};

} // namespace hone
