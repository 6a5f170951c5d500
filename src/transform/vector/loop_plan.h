// What the loop vectorizer decides about one loop before it edits anything, and the stages that decide it.
#pragma once

#include "analysis/alias.h"
#include "target/costs.h"
#include "transform/loop/round.h"
#include "transform/utils/expander.h"

#include "llvm/ADT/DenseSet.h"

namespace hone {

struct LoopPlan {
  /// How an instruction of the scalar loop appears in the vector loop.
  enum class Form : uint8_t {
    Uniform,    ///< The same in all iterations: one scalar, before the loop.
    Wide,       ///< The same operation, on vectors.
    PerLane,    ///< Address arithmetic: a scalar for each lane.
    Blend,      ///< A phi that is not the header's: selects on the masks of its edges.
    Memory,     ///< See `MemoryAccess`.
    Induction,  ///< The forms of the header's phis; see `Carried`.
    Reduction,  ///< Each lane accumulates on its own.
    Recurrence, ///< The vector of its next values, shifted by a lane.
  };
  struct Step {
    Value inst;
    Form form;
    Op op;                   ///< Narrowing may turn a signed operation into an unsigned one.
    Type type;               ///< Of its lanes, which narrowing may have made smaller than the value.
    Type inputs;             ///< For a comparison, the lanes that it compares.
    Op extension = Op::ZExt; ///< Gives the value back from narrow lanes, as far as any user reads it.
    Flags flags;
    unsigned index = 0; ///< In `accesses`, or for a phi of the header in `carried`.

    bool hasScalarLanes() const {
      return form == Form::PerLane || (form == Form::Induction && type.isPointer());
    }
  };

  /// A phi of the header.
  struct Carried {
    Value phi, start, next;
    Form form = Form::Recurrence;
    Expr stride; ///< Of an induction, unless that is a float: then `next` adds or subtracts `floatStride`.
    Value floatStride;
    Op combiner =
        Op::None; ///< Of a reduction; `Op::Select` if all that an iteration may do is choose `found`.
    Flags flags;
    Value found;
    /// If `found` is invariant, each lane notes whether it chose that. Otherwise `found` moves like this, and
    /// each lane notes the number of the last iteration that did, counting from 1.
    Polynomials::Affine foundMotion;
  };

  /// Addresses `start + stride * iteration`. Accesses that lie a constant distance apart share a stream.
  struct Stream {
    Value base;
    Expr start, stride;
  };
  enum class Pattern : uint8_t {
    Invariant,  ///< Loaded before the loop, or stored after it.
    Contiguous, ///< One vector access for all members of its `Group`, upwards or downwards.
    Strided,    ///< Lane by lane, at addresses from its stream.
    Indexed,    ///< Lane by lane, at addresses that are computed. It has no stream.
  };
  struct MemoryAccess {
    Value inst;
    Type type;
    int64_t size = 0;
    bool isStore = false;
    Pattern pattern = Pattern::Indexed;
    unsigned stream = 0, group = 0;
    int64_t offset = 0; ///< From the stream's address.
    Align align;
    bool isMasked = false;
    bool isSpeculated = false; ///< A conditional load that is safe in all lanes.
  };
  /// The accesses that share the bytes which a stream covers in one iteration: just one if that is one
  /// element. Its loads happen at the first member's step, and its stores at the last one's.
  struct Group {
    SmallVector<unsigned, 4> members; ///< In the order of their steps.
    unsigned factor = 1;              ///< Elements in an iteration.
    int64_t offset = 0;               ///< Of the first of them.
    bool isReversed = false;
  };
  /// Two accesses that may touch the same bytes, in the order in which the vector loop performs them.
  struct Suspects {
    unsigned first, second;
    bool isSwapped; ///< Whether the scalar loop has the other order.
  };
  /// The vector loop must not run if `value < limit`, unsigned.
  struct Check {
    Expr value, limit;
  };

  const Step *stepOf(Value v) const {
    auto found = places.find(v);
    return found == places.end() ? nullptr : &steps[found->second];
  }
  bool isUniform(Value v) const { return !stepOf(v) || stepOf(v)->form == Form::Uniform; }
  bool isConditional(Block b) const { return conditionalBlocks.contains(b); }
  /// The reduction whose running total `v` is, or null.
  const Carried *reductionOf(Value v) const {
    auto found = partialResults.find(v);
    return found == partialResults.end() ? nullptr : &carried[found->second];
  }
  /// The induction of which `v` is the phi or the next value, or null.
  const Carried *inductionOf(Value v) const;
  void reserveIterations(unsigned count) {
    reservedIterations = std::max(reservedIterations, count);
    exit = {};
  }
  /// Where in the order of the steps the access happens.
  unsigned placeOf(const MemoryAccess &access) const;

  Loop loop;
  Block header;
  Edge entry, backEdge;
  /// The only exit, if that is from the latch and no iteration is reserved.
  Edge exit;
  /// How many of the last iterations the vector loops leave alone.
  unsigned reservedIterations = 0;
  Expr backEdgesTaken;       ///< As wide as an address.
  bool mayEndMidway = false; ///< Whether the last iteration may be incomplete.
  uint64_t mostIterations = UINT64_MAX;
  llvm::SmallDenseSet<Block, 4> conditionalBlocks;
  bool declaresScopes = false; ///< Noalias scopes then hold within an iteration only.

  SmallVector<Carried, 4> carried;
  llvm::SmallDenseMap<Value, unsigned, 8> partialResults;
  SmallVector<Step, 0> steps; ///< Each after those that it needs.
  llvm::DenseMap<Value, unsigned> places;

  SmallVector<Stream, 4> streams;
  SmallVector<MemoryAccess, 8> accesses; ///< In the order of the scalar loop.
  SmallVector<Group, 4> groups;
  SmallVector<Suspects, 8> suspects;
  SmallVector<Check, 4> checks;
  unsigned overlapChecks = 0;    ///< How many `suspects` will add to `checks`.
  unsigned safeIterations = ~0U; ///< How many may run together, by the dependences that are known.
  /// After how many iterations something stored is loaded again.
  SmallVector<unsigned, 2> reloadDistances;

  /// One vector loop: each step becomes `parts` vectors of `lanes` lanes.
  struct Shape {
    unsigned lanes, parts;
    unsigned iterations() const { return lanes * parts; }
  };
  SmallVector<Shape, 2> shapes;  ///< The main loop, and perhaps a narrower one for what it leaves.
  uint64_t fewestIterations = 0; ///< With fewer, the checks cost more than vectors save.
  std::optional<uint64_t> profiledIterations;
};

/// Whether the lanes may go different ways after the block. No lane of a vector loop takes an exit.
inline bool splitsLanes(const Function &fn, const Loops &forest, Loop loop, Block b) {
  return fn.outgoing(b).size() > 1 &&
         llvm::all_of(fn.outgoing(b), [&](Edge e) { return forest.contains(loop, fn.target(e)); });
}

/// Why a loop stays scalar, for a remark; empty if nothing speaks against vectors.
using Obstacle = StringRef;

/// What the user asks for; 0 leaves the choice to the cost model.
struct ShapeRequest {
  unsigned lanes = 0, parts = 0;
  bool isForced = false;
};

/// The stages, in the order in which they run. None of them adds or edits an instruction.
struct LoopPlanner {
  // loop_legality.cpp
  /// Looks only at opcodes and types, and so turns down most loops at little cost.
  static Obstacle screen(const Function &fn, const Loops &forest, Loop loop);
  Obstacle countIterations();
  Obstacle classifyPhis();
  // loop_accesses.cpp
  Obstacle classifyAccesses();
  // loop_legality.cpp
  Obstacle schedule();
  // loop_dependences.cpp
  Obstacle findDependences(AliasAnalysis &aliases);
  // loop_narrowing.cpp
  void narrow();
  // loop_cost.cpp
  Obstacle chooseShapes(ShapeRequest request);
  // loop_dependences.cpp
  Obstacle addOverlapChecks();

  /// Forms the groups; without `interleave`, only those of one element. (loop_accesses.cpp)
  void groupAccesses(bool interleave);
  bool canExpand(Expr e) const { return expander.canExpand(e, fn.terminator(fn.source(plan.entry))); }
  /// Adds the check, unless it is certain to pass. False if it cannot pass, or cannot be computed.
  bool addCheck(Expr value, Expr limit);

  Function &fn;
  const Loops &forest;
  const Dominators &tree;
  ScalarEvolution &evolution;
  const Expander &expander;
  const Costs &costs;
  LoopPlan &plan;
};

} // namespace hone
