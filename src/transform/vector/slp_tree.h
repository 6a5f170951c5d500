// A tree of bundles: lists of scalars, each of which is to become one vector.
//
// Nothing is rescheduled. A bundle's vector is computed right after the last of its scalars, where the
// vectors of its operands are certain to exist. A scalar that is also used outside the tree is extracted from
// there, or if it is needed sooner, stays.
#pragma once

#include "analysis/alias.h"
#include "analysis/loops.h"
#include "simplify/builder.h"
#include "target/costs.h"

#include "llvm/ADT/DenseSet.h"

namespace hone {

/// The most instructions that an access is moved over.
inline constexpr unsigned MaxSinkDistance = 256;

class SlpTree {
public:
  /// `consumers` are the instructions that the caller will erase, and whose work it does just before `place`.
  /// For that it needs the roots as a vector, and `stillNeeded` as scalars.
  SlpTree(Function &fn, const Costs &costs, AliasAnalysis &aliases, const Loops &forest,
          ArrayRef<Value> roots, ArrayRef<Value> consumers, Value place, ArrayRef<Value> stillNeeded = {});

  /// What is saved by having the roots as a vector and not as scalars; negative for a loss.
  int gain() const { return saving; }
  /// Whether it does more than pack its roots.
  bool computesAnything() const { return bundles[0].kind != Kind::Packed; }

  /// Returns the vector of the roots.
  Value emit();
  /// Once the consumers are gone, erases the scalars that have become unused.
  void eraseScalars();

private:
  enum class Kind : uint8_t {
    Lanewise,
    Alternating, ///< Additions and subtractions: both are done, and the results blended.
    Load,        ///< Neighbouring elements, in any order.
    Phi,         ///< Its operands are made at the ends of the incoming edges, and may lead back to it.
    Packed,      ///< Constants, a splat, lanes of existing vectors, or else inserted one by one.
  };
  using Scalars = SmallVector<Value, 8>;
  struct Bundle {
    Scalars scalars;
    Kind kind = Kind::Packed;
    Value place; ///< The vector is made just before this.
    SmallVector<unsigned, 3> operands;
    SmallVector<int, 8> picks; ///< For each lane, which loaded element or lane of `sources` it is.
    SmallVector<Value, 2> sources;
    Value vector;
  };

  unsigned addBundle(const Scalars &scalars, Value userPlace, unsigned depth);
  Kind classify(Bundle &bundle);
  bool canMergePhis(const Scalars &scalars) const;
  bool areAdjacentLoads(Bundle &bundle);
  void findSources(Bundle &bundle) const;
  SmallVector<Scalars, 3> operandsOf(const Scalars &scalars);
  unsigned likeness(Value a, Value b, unsigned depth);

  void findSurvivors(ArrayRef<Value> stillNeeded);
  int weightOf(Value inst) const;
  unsigned price(const Bundle &bundle) const;
  unsigned pricePacking(const Bundle &bundle) const;
  Value emit(unsigned index);
  Value emitOperation(Builder &builder, const Bundle &bundle, ArrayRef<Value> operands);
  Value emitLoad(Builder &builder, const Bundle &bundle);
  Type vectorOf(Value scalar) const { return Type::vector(fn.type(scalar), lanes); }

  Function &fn;
  const Costs &costs;
  AliasAnalysis &aliases;
  const Loops &forest;
  unsigned lanes;
  Value rootPlace;
  llvm::SmallDenseSet<Value, 16> consumers;
  SmallVector<Bundle, 8> bundles;
  llvm::SmallDenseMap<Value, unsigned, 32> bundleOf; ///< Of the scalars that are computed as vectors.
  llvm::SmallDenseSet<Value, 8> survivors;           ///< Those of them that stay as well.
  SmallVector<Value, 8> extracted;                   ///< Those whose other users get a lane of the vector.
  SmallVector<unsigned, 4> openPhis;                 ///< The bundles whose vector phi has no operands yet.
  int saving = 0;
};

/// The last of some instructions of one block.
Value lastOf(const Function &fn, ArrayRef<Value> insts);
/// How an access of all `accesses` at once, at the address of `lowest`, is to be described.
Access mergedAccess(const Function &fn, Value lowest, ArrayRef<Value> accesses);

} // namespace hone
