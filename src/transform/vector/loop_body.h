// Emits the steps of a plan as one vector loop.
#pragma once

#include "transform/vector/loop_plan.h"

namespace hone {

/// The expressions of a plan, as values that are computed before the loop.
struct LoopInputs {
  SmallVector<Value, 4> strides;                     ///< For each of `carried` that is an induction.
  SmallVector<Value, 4> foundStarts, foundStrides;   ///< For each of `carried` that has a `foundMotion`.
  SmallVector<Value, 4> streamStarts, streamStrides; ///< For each of `streams`.
};

/// How far the work has come, between two loops.
struct Progress {
  Value done;                    ///< The number of iterations.
  SmallVector<Value, 4> carried; ///< The value of each phi of the header; none for an induction.
};

/// The value of an induction after `done` iterations.
Value inductionAfter(Builder &builder, Value start, Value stride, Value done);

class VectorLoop {
public:
  /// `setup` leads to `body`, whose edges are to `after` and back to itself. The loop goes on from `start`
  /// until `end` iterations are done, which is at least one whole round.
  VectorLoop(Function &fn, const Loops &forest, const LoopPlan &plan, const LoopInputs &inputs,
             LoopPlan::Shape shape, Block setup, Block body, Block after, const Progress &start, Value end);

  /// What the next loop starts from.
  Progress progress();
  /// What a value of the scalar loop was in the last iteration, computed after the loop.
  Value lastValue(Value v);

private:
  using Step = LoopPlan::Step;
  /// A vector for each part, or a scalar for each lane.
  using Pieces = SmallVector<Value, 4>;

  Pieces &piecesOf(const Step &step) { return made[&step - plan.steps.data()]; }
  Type wide(Type element) const { return Type::vector(element, shape.lanes); }
  Value addPhi(Value initial);
  void closePhi(Value phi, Value next) { fn.setIncomingValue(phi, fn.outgoing(fn.block(phi))[1], next); }

  Value uniform(Value v);
  Value vector(Value v, unsigned part, Type element);
  Value vector(Value v, unsigned part) { return vector(v, part, fn.type(v)); }
  /// `lane` counts through all parts.
  Value scalar(Builder &builder, Value v, unsigned lane);
  /// An operand of `user`, in the lanes that `user` computes in.
  Value operandFor(const Step &user, Value v, unsigned part);
  /// The lanes that reach a block, or take an edge.
  Value mask(Block b, unsigned part);
  Value mask(Edge e, unsigned part);
  Value takes(Edge e, unsigned part);

  void emit(const Step &step);
  void emitUniform(const Step &step);
  /// The values of an induction in each iteration.
  Pieces countFrom(Value first, Value stride);
  void emitInduction(const Step &step);
  void emitReduction(const Step &step);
  void emitRecurrence(const Step &step);
  Value emitBlend(const Step &step, unsigned part);
  Value emitWide(const Step &step, unsigned part);
  Value finishReduction(const LoopPlan::Carried &reduction);

  // loop_body_memory.cpp
  Value address(const LoopPlan::MemoryAccess &access, int64_t offset, unsigned lane);
  /// Loads if `stored` is none.
  Value accessLike(Builder &builder, const LoopPlan::MemoryAccess &access, Type type, Value pointer,
                   Value stored);
  void emitInvariantAccess(const Step &step);
  void emitAccess(const Step &step);
  void emitLaneAccesses(const Step &step);
  void emitGroup(const LoopPlan::Group &group, unsigned part);
  Value interleave(const LoopPlan::Group &group, unsigned part);

  Function &fn;
  const Loops &forest;
  const LoopPlan &plan;
  const LoopInputs &inputs;
  LoopPlan::Shape shape;
  Builder setup, body, after;
  Progress start;
  Value end, counter;
  SmallVector<Pieces, 0> made, foundMarks; ///< For each step, and for each of `carried`.

  SmallVector<Value, 4> streamAddresses, recurrencePhis, totals;
  llvm::DenseMap<std::tuple<Value, unsigned, uint32_t>, Value> conversions; ///< By value, part and type.
  llvm::DenseMap<std::pair<Block, unsigned>, Value> blockMasks;
  llvm::DenseMap<std::pair<Edge, unsigned>, Value> edgeMasks;
};

} // namespace hone
