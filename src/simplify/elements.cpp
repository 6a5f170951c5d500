// The identities of aggregates and vectors.
#include "simplify/simplifier.h"

namespace hone {

namespace {

/// How many insertions of other elements are looked through.
constexpr unsigned MaxInsertions = 16;
/// Constants with more elements are not rebuilt for one insertion.
constexpr uint64_t MaxElements = 64;

} // namespace

Value Simplifier::withElement(Term constant, uint64_t count, uint64_t index, Value element) {
  if (!constant.isConstant() || constant.is(Op::Carried) || !fn.isConstant(element) || count > MaxElements)
    return {};
  SmallVector<Value, 16> elements;
  for (uint64_t at = 0; at < count; ++at)
    elements.push_back(at == index ? element : fn.constElement(constant, at));
  return fn.constAggregate(type, elements);
}

Value Simplifier::extractValue(Term aggregate) {
  for (unsigned steps = 0; steps < MaxInsertions && aggregate.is(Op::InsertValue); ++steps) {
    if (aggregate.operation().member() == operation.member())
      return aggregate[1];
    aggregate = aggregate[0];
  }
  return aggregate.isConstant() ? fn.constElement(aggregate, operation.member()) : Value();
}

Value Simplifier::insertValue(Term aggregate, Term element) {
  uint64_t count = fn.types().memberCount(type);
  if (Value folded = withElement(aggregate, count, operation.member(), element))
    return folded;
  if (canBecome(element, aggregate))
    return aggregate;
  auto isMemberOf = [](Term v, Term whole, uint64_t member) {
    return v.is(Op::ExtractValue) && v.operation().member() == member && v[0] == whole;
  };
  if (!element.is(Op::ExtractValue) || element[0].type() != type || count > MaxInsertions)
    return {};
  // Members of x, put back in their places in x or in poison, or all of them in anything → x
  Term source = element[0];
  if (!isMemberOf(element, source, operation.member()))
    return {};
  uint64_t restored = uint64_t{1} << operation.member();
  for (unsigned steps = 0; steps < MaxInsertions && aggregate.is(Op::InsertValue) && aggregate != source &&
                           isMemberOf(aggregate[1], source, aggregate.operation().member());
       ++steps, aggregate = aggregate[0])
    restored |= uint64_t{1} << aggregate.operation().member();
  bool isComplete = restored == llvm::maskTrailingOnes<uint64_t>(count);
  return isComplete || aggregate == source ? source : Value();
}

Value Simplifier::extractElement(Term vector, Term lane) {
  if (lane.is(Op::Poison) || (lane.isInt() && lane.bits().uge(vector.type().lanes())))
    return poison();
  if (!lane.isInt()) {
    if (vector.is(Op::InsertElement) && vector[2] == lane)
      return vector[1];
    return vector.isConstant() && !vector.is(Op::Aggregate) ? fn.constElement(vector, 0) : Value();
  }
  uint64_t index = lane.bits().getZExtValue();
  for (unsigned steps = 0; steps < MaxInsertions; ++steps) {
    if (vector.is(Op::InsertElement) && vector[2].isInt()) {
      if (vector[2].bits() == index)
        return vector[1];
      vector = vector[0];
    } else if (vector.is(Op::Shuffle)) {
      Term picked(fn, fn.constElement(vector[2], index));
      if (!picked.isInt())
        return poison();
      unsigned lanes = vector[0].type().lanes();
      index = picked.bits().getZExtValue() % lanes;
      vector = vector[picked.bits().uge(lanes)];
    } else {
      break;
    }
  }
  return vector.isConstant() ? fn.constElement(vector, index) : Value();
}

Value Simplifier::insertElement(Term vector, Term element, Term lane) {
  if (lane.is(Op::Poison) || (lane.isInt() && lane.bits().uge(type.lanes())))
    return poison();
  if (Value folded =
          lane.isInt() ? withElement(vector, type.lanes(), lane.bits().getZExtValue(), element) : Value())
    return folded;
  bool putsBack = element.is(Op::ExtractElement) && element[0] == vector && element[1] == lane;
  return putsBack || canBecome(element, vector) ? vector : Value();
}

Value Simplifier::shuffle(Term a, Term b, Term mask) {
  unsigned lanes = a.type().lanes();
  bool copiesA = a.type() == type, copiesB = copiesA, isConstant = true;
  SmallVector<Value, 16> elements;
  for (unsigned lane = 0; lane < type.lanes() && (copiesA || copiesB || isConstant); ++lane) {
    Term picked(fn, fn.constElement(mask, lane));
    if (!picked.isInt()) {
      elements.push_back(fn.poison(type.scalar()));
      continue;
    }
    uint64_t index = picked.bits().getZExtValue();
    copiesA &= index == lane;
    copiesB &= index == lanes + lane;
    Term source = index < lanes ? a : b;
    elements.push_back(source.isConstant() ? fn.constElement(source, index % lanes) : Value());
    isConstant &= static_cast<bool>(elements.back());
  }
  return isConstant ? fn.constAggregate(type, elements) : copiesA ? a : copiesB ? b : Value();
}

} // namespace hone
