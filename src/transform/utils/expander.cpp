#include "transform/utils/expander.h"

namespace hone {

using Kind = Polynomials::Kind;

namespace {

constexpr unsigned ConstantDivisionCost = 3, DivisionCost = 10;

} // namespace

bool Expander::canExpand(Expr e, Value before) const {
  if (!e)
    return false;
  const Polynomials::Node &node = evolution[e];
  if (node.kind == Kind::Unknown)
    return fn.isConstant(node.value) ||
           (!fn.is(node.value, Op::None) && tree.isAvailableAt(node.value, before));
  if (node.loop)
    return loops.contains(node.loop, fn.block(before)) && loops.preheader(node.loop);
  return llvm::all_of(node.terms,
                      [&](const Polynomials::Term &term) { return canExpand(term.operand, before); });
}

unsigned Expander::cost(Expr e) const {
  const Polynomials::Node &node = evolution[e];
  unsigned total = 0;
  for (auto [operand, factor] : node.terms)
    total += cost(operand) + (factor != 1 && factor != -1);
  switch (node.kind) {
  case Kind::Sum:
  case Kind::Product:
    return node.terms.empty() ? 0 : total + node.terms.size() - (node.constant == 0);
  case Kind::Unknown:
  case Kind::Trunc:
    return total;
  case Kind::UDiv:
    if (std::optional<int64_t> divisor = evolution.asConstant(node.terms[1].operand))
      return total + (llvm::isPowerOf2_64(*divisor) ? 1 : ConstantDivisionCost);
    return total + DivisionCost;
  default:
    return total + 1;
  }
}

Value Expander::expand(Expr e, Value before) {
  assert(canExpand(e, before));
  Builder builder(fn, before);
  [[maybe_unused]] uint32_t edits = fn.version(), instructions = fn.instructionCount();
  [[maybe_unused]] size_t phis = counters.size();
  Value result = build(e, builder);
  // Each edit added an instruction, but for the operands of a new counter's phi.
  assert(fn.version() - edits <= fn.instructionCount() - instructions + 2 * (counters.size() - phis));
  return result;
}

Value Expander::expandPointer(Expr e, Value base, Value before) {
  return expand({base, evolution.subtract(e, evolution.of(base))}, before);
}

Expander::Recipe Expander::recipeFor(Expr e, Value like, Value before) const {
  Recipe recipe = {.offset = e};
  if (e && fn.type(like).isPointer()) {
    recipe.base = evolution.baseOf(like);
    if (!fn.isConstant(recipe.base) && !tree.isAvailableAt(recipe.base, before))
      return {};
    recipe.offset = evolution.subtract(e, evolution.of(recipe.base));
  }
  return canExpand(recipe.offset, before) ? recipe : Recipe();
}

Value Expander::expand(Recipe recipe, Value before) {
  Value offset = expand(recipe.offset, before);
  return recipe.base ? Builder(fn, before).ptrAdd(recipe.base, offset, 1) : offset;
}

Value Expander::addRecurrence(Loop loop, Value start, Value step) {
  Value phi = fn.addPhi(loops.header(loop), fn.type(start));
  fn.setIncomingValue(phi, loops.entryEdge(loop), start);
  Builder latch(fn, fn.terminator(loops.latch(loop)));
  Operation next = fn.type(start).isPointer() ? Operation::ptrAdd(fn.type(start), 1)
                                              : Operation::of(Op::Add, fn.type(start));
  fn.setIncomingValue(phi, loops.backEdge(loop), fn.insert(next, {phi, step}, latch.before, latch.loc));
  return phi;
}

/// A phi that counts from 0 by 1, and whose flags cannot make it poison in the iterations that there are.
Value Expander::existingCounter(Expr e) {
  Loop loop = evolution[e].loop;
  uint64_t most = evolution.tripCount(loop).maximum;
  for (Value phi : fn.phis(loops.header(loop))) {
    Value next = fn.incomingValue(phi, loops.backEdge(loop));
    if (fn.type(phi) != Type::integer(evolution.width(e)) ||
        !fn.isZero(fn.incomingValue(phi, loops.entryEdge(loop))) || !fn.is(next, Op::Add) ||
        fn.operand(next, 0) != phi || !fn.isOne(fn.operand(next, 1)))
      continue;
    unsigned usable = evolution.width(e) - fn.flags(next).has(Flag::NoSignedWrap);
    if (fn.flags(next).empty() || (most != UINT64_MAX && most <= llvm::maxUIntN(usable)))
      return phi;
  }
  return {};
}

Value Expander::counter(Expr e) {
  if (Value known = counters.lookup(e))
    return known;
  const Polynomials::Node &node = evolution[e];
  Type type = Type::integer(node.width);
  Value phi = node.kind == Kind::Counter ? existingCounter(e) : Value();
  if (!phi) {
    Value step =
        node.kind == Kind::Counter ? fn.constInt(type, 1) : counter(evolution.counter(node.loop, node.width));
    phi = addRecurrence(node.loop, fn.zero(type), step);
  }
  return counters[e] = phi;
}

Value Expander::buildSum(const Polynomials::Node &sum, Builder &builder) {
  Type type = Type::integer(sum.width);
  int64_t constant = sum.constant;
  Value total;
  for (bool subtracts : {false, true}) {
    for (auto [operand, factor] : sum.terms) {
      if ((factor < 0) != subtracts)
        continue;
      uint64_t size = subtracts ? -static_cast<uint64_t>(factor) : factor;
      Value term = builder.binary(Op::Mul, build(operand, builder), static_cast<int64_t>(size));
      if (!total && subtracts)
        total = fn.constInt(type, std::exchange(constant, 0));
      total = total ? builder.binary(subtracts ? Op::Sub : Op::Add, total, term) : term;
    }
  }
  return total ? builder.binary(Op::Add, total, constant) : fn.constInt(type, constant);
}

Value Expander::build(Expr e, Builder &builder) {
  if (Value known = built.lookup({e, builder.before}); known && !fn.is(known, Op::None))
    return known;
  const Polynomials::Node &node = evolution[e];
  Type type = Type::integer(node.width);
  SmallVector<Value, 2> operands;
  if (node.kind != Kind::Sum)
    for (const Polynomials::Term &term : node.terms)
      operands.push_back(build(term.operand, builder));
  auto binary = [&](Op op) { return builder.binary(op, operands[0], operands[1]); };
  auto make = [&]() -> Value {
    switch (node.kind) {
    case Kind::Sum:
      return buildSum(node, builder);
    case Kind::Product:
      // A step that has not been taken yet may be poison.
      if (llvm::any_of(node.terms, [&](Polynomials::Term term) {
            return static_cast<bool>(evolution[term.operand].loop);
          }))
        for (unsigned index = 0; index < operands.size(); ++index)
          if (!evolution[node.terms[index].operand].loop)
            operands[index] = builder.freeze(operands[index]);
      for (Value factor : ArrayRef(operands).drop_front())
        operands[0] = builder.binary(Op::Mul, operands[0], factor);
      return operands[0];
    case Kind::Unknown:
      return builder.cast(Op::PtrToInt, node.isFrozen ? builder.freeze(node.value) : node.value, type);
    case Kind::Counter:
    case Kind::Pairs:
      return counter(e);
    case Kind::Trunc:
    case Kind::ZExt:
    case Kind::SExt:
      return builder.resize(operands[0], type, node.kind == Kind::SExt ? Op::SExt : Op::ZExt);
    case Kind::UDiv:
      // The guard that keeps the divisor from being 0 need not come before this place.
      if (!fn.is(operands[1], Op::Int) || fn.isZero(operands[1]))
        operands[1] = builder.binary(Op::UMax, builder.freeze(operands[1]), 1);
      return binary(Op::UDiv);
    case Kind::SMin:
      return binary(Op::SMin);
    case Kind::SMax:
      return binary(Op::SMax);
    case Kind::UMax:
      return binary(Op::UMax);
    case Kind::FirstMin:
      operands[1] = builder.freeze(operands[1]);
      break;
    case Kind::UMin:
      break;
    }
    return binary(Op::UMin);
  };
  Value result = make();
  return built[{e, builder.before}] = result;
}

} // namespace hone
