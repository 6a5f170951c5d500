#include "transform/vector/lanes.h"

#include "simplify/term.h"
#include "transform/utils/algebra.h"

#include "llvm/ADT/APFloat.h"

namespace hone {

bool isLaneType(Type type) {
  if (type.isInteger())
    return type.width() == 1 ||
           (llvm::isPowerOf2_32(type.width()) && type.width() >= 8 && type.width() <= 64);
  return type == Type::pointer() || type == Type::floating(FloatFormat::Single) ||
         type == Type::floating(FloatFormat::Double);
}

bool hasVectorForm(const Function &fn, Value inst) {
  Op op = fn.op(inst);
  bool isLanewise = isStrictLanewise(op) ? op != Op::PtrAdd && op != Op::AddrSpaceCast
                                         : op == Op::Select || op == Op::Freeze || op == Op::BitCast;
  return isLanewise && isLaneType(fn.type(inst)) && isLaneType(fn.type(fn.operand(inst, 0)));
}

Op reductionBy(Op op) {
  static constexpr std::pair<Op, Op> Reductions[] = {
      {Op::Add, Op::ReduceAdd},    {Op::Mul, Op::ReduceMul},   {Op::And, Op::ReduceAnd},
      {Op::Or, Op::ReduceOr},      {Op::Xor, Op::ReduceXor},   {Op::SMin, Op::ReduceSMin},
      {Op::SMax, Op::ReduceSMax},  {Op::UMin, Op::ReduceUMin}, {Op::UMax, Op::ReduceUMax},
      {Op::FAdd, Op::ReduceFAdd},  {Op::FMul, Op::ReduceFMul}, {Op::MinNum, Op::ReduceFMin},
      {Op::MaxNum, Op::ReduceFMax}};
  if (isCommutative(op))
    for (auto [pairwise, whole] : Reductions)
      if (pairwise == op)
        return whole;
  return Op::None;
}

Flags flagsToRegroup(Op op) {
  if (op == Op::MinNum || op == Op::MaxNum)
    return {Flag::NoNaNs, Flag::NoSignedZeros};
  return op == Op::FAdd || op == Op::FMul ? Flag::Reassociate : Flags();
}

static Value laneNumber(Function &fn, unsigned lane) { return fn.constInt(Type::integer(64), lane); }

Value splat(Builder &builder, Value scalar, unsigned lanes) {
  Function &fn = builder.fn;
  Type type = Type::vector(fn.type(scalar), lanes);
  if (fn.isConstant(scalar))
    return fn.constAggregate(type, SmallVector<Value, 16>(lanes, scalar));
  return shuffleEvenly(builder, insertLane(builder, fn.poison(type), scalar, 0), {}, lanes, 0, 0);
}

Value extractLane(Builder &builder, Value vector, unsigned lane) {
  Function &fn = builder.fn;
  return builder.build(Operation::of(Op::ExtractElement, fn.type(vector).scalar()),
                       {vector, laneNumber(fn, lane)});
}

Value insertLane(Builder &builder, Value vector, Value scalar, unsigned lane) {
  Function &fn = builder.fn;
  return builder.build(Operation::of(Op::InsertElement, fn.type(vector)),
                       {vector, scalar, laneNumber(fn, lane)});
}

Value buildVector(Builder &builder, ArrayRef<Value> scalars) {
  Function &fn = builder.fn;
  if (llvm::all_equal(scalars))
    return splat(builder, scalars[0], scalars.size());
  Type element = fn.type(scalars[0]);
  SmallVector<Value, 16> constants;
  for (Value scalar : scalars)
    constants.push_back(fn.isConstant(scalar) ? scalar : fn.poison(element));
  Value vector = fn.constAggregate(Type::vector(element, scalars.size()), constants);
  for (auto [lane, scalar] : llvm::enumerate(scalars))
    if (!fn.isConstant(scalar))
      vector = insertLane(builder, vector, scalar, lane);
  return vector;
}

Value shuffle(Builder &builder, Value a, Value b, ArrayRef<int> picks) {
  Function &fn = builder.fn;
  constexpr Type Index = Type::integer(32);
  SmallVector<Value, 16> indices;
  for (int pick : picks)
    indices.push_back(pick < 0 ? fn.poison(Index) : fn.constInt(Index, pick));
  Value mask = fn.constAggregate(Type::vector(Index, picks.size()), indices);
  return builder.build(Operation::of(Op::Shuffle, Type::vector(fn.type(a).scalar(), picks.size())),
                       {a, b ? b : fn.poison(fn.type(a)), mask});
}

Value shuffleEvenly(Builder &builder, Value a, Value b, unsigned count, int first, int step) {
  SmallVector<int, 16> picks;
  for (int pick = first; picks.size() < count; pick += step)
    picks.push_back(pick);
  return shuffle(builder, a, b, picks);
}

Value reduceLanes(Builder &builder, Op op, Value vector, Flags flags) {
  Type element = builder.fn.type(vector).scalar();
  Operation reduction = Operation::of(reductionBy(op), element, flags);
  if (op == Op::FAdd || op == Op::FMul)
    return builder.build(reduction, {neutralElement(builder.fn, op, element), vector});
  return builder.build(reduction, vector);
}

} // namespace hone
