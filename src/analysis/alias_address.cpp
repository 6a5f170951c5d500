#include "analysis/alias_address.h"

namespace hone {

namespace {

/// How many additions to a pointer, and how many operations on one index, are looked through.
constexpr unsigned MaxPointerSteps = 16, MaxIndexSteps = 6;

uint64_t extended(const Function &fn, Value constant, Op extension) {
  APInt bits = fn.bits(constant);
  return extension == Op::ZExt ? bits.getZExtValue() : bits.getSExtValue();
}

/// Whether extending the result of the arithmetic is the same as extending its operands.
bool commutesWith(const Function &fn, Value inst, Op extension) {
  if (fn.is(inst, Op::Or))
    return fn.flags(inst).has(Flag::Disjoint);
  return extension == Op::None ||
         fn.flags(inst).has(extension == Op::SExt ? Flag::NoSignedWrap : Flag::NoUnsignedWrap);
}

bool isLinear(Op op) {
  return op == Op::Add || op == Op::Sub || op == Op::Or || op == Op::Mul || op == Op::Shl;
}

/// Such a call returns its argument under a new name.
bool isInvariantGroupBarrier(const Function &fn, Value v) {
  if (!fn.is(v, Op::Call))
    return false;
  const Global &callee = fn.module().globals[fn.directCallee(v)];
  return callee.isIntrinsic && (callee.name.starts_with("llvm.launder.invariant.group") ||
                                callee.name.starts_with("llvm.strip.invariant.group"));
}

} // namespace

LinearAddress LinearAddress::of(const Function &fn, Value pointer) {
  LinearAddress result;
  Type type = fn.type(pointer);
  unsigned width = type.isPointer() ? fn.types().indexType(type).width() : 0;
  if (width != 0 && width <= 64) {
    result.width = width;
    for (unsigned steps = 0; steps < MaxPointerSteps; ++steps, pointer = fn.operand(pointer, 0)) {
      if (fn.is(pointer, Op::PtrAdd)) {
        Operation step = fn.operation(pointer);
        if (!result.addIndex(fn, {fn.operand(pointer, 1), Op::None, static_cast<int64_t>(step.scale())}))
          break;
        result.neverWraps &= step.flags.has(Flag::InBounds);
      } else if (!isInvariantGroupBarrier(fn, pointer)) {
        break;
      }
    }
  }
  result.base = pointer;
  if (fn.is(pointer, Op::Global)) {
    GlobalAddress inside = fn.operation(pointer).globalAddress();
    result.global = inside.global;
    result.advance(inside.offset);
  }
  return result;
}

/// Adds a term, with the constants pulled out of its index. If there is no room, no part of the sum changes.
bool LinearAddress::addIndex(const Function &fn, Term term) {
  uint64_t constant = 0, scale = term.scale;
  auto multiply = [&](uint64_t factor) {
    neverWraps &= llvm::isInt<32>(factor) && llvm::isInt<28>(scale);
    return scale * factor;
  };
  for (unsigned steps = 0; steps < MaxIndexSteps; ++steps) {
    Value index = term.index;
    Op op = fn.op(index);
    if (op == Op::Int) {
      advance(constant + multiply(extended(fn, index, term.extension)));
      return true;
    }
    if (op == Op::ZExt || (op == Op::SExt && term.extension != Op::ZExt)) {
      bool eitherWay = fn.flags(index).has(Flag::NonNegative) && term.extension != Op::ZExt;
      term.extension = eitherWay ? Op::SExt : op;
    } else if (isLinear(op) && fn.is(fn.operand(index, 1), Op::Int) &&
               commutesWith(fn, index, term.extension)) {
      uint64_t operand = extended(fn, fn.operand(index, 1), term.extension);
      if (op == Op::Shl && operand >= fn.type(index).width() - 1)
        break;
      neverWraps &= term.extension != Op::None || commutesWith(fn, index, Op::SExt);
      if (op == Op::Mul || op == Op::Shl)
        scale = multiply(op == Op::Mul ? operand : uint64_t{1} << operand);
      else
        constant += multiply(op == Op::Sub ? -operand : operand);
    } else {
      break;
    }
    term.index = fn.operand(index, 0);
  }
  term.scale = wrap(scale);
  neverWraps &= llvm::isInt<28>(scale) && width == 64;
  if (!addTerm(term))
    return false;
  advance(constant);
  return true;
}

bool LinearAddress::addTerm(Term term) {
  Term *begin = storage.data(), *end = begin + termCount;
  Term *place = std::find_if(begin, end, [&](const Term &other) {
    return std::pair(other.index, other.extension) >= std::pair(term.index, term.extension);
  });
  if (place != end && place->index == term.index && place->extension == term.extension) {
    place->scale = wrap(static_cast<uint64_t>(place->scale) + term.scale);
    if (place->scale == 0) {
      std::copy(place + 1, end, place);
      --termCount;
    }
  } else if (term.scale != 0) {
    if (termCount == MaxTerms)
      return false;
    std::copy_backward(place, end, end + 1);
    *place = term;
    ++termCount;
  }
  return true;
}

uint64_t LinearAddress::hashWithoutOffset() const {
  uint64_t hash = mixHash(global ? uint64_t{global.index} << 32 : base.index, 0);
  for (const Term &term : terms())
    hash = mixHash(mixHash(hash, term.index.index), term.scale);
  return hash;
}

SmallVector<Value, LinearAddress::MaxTerms + 1> LinearAddress::parts() const {
  SmallVector<Value, MaxTerms + 1> result = {base};
  for (const Term &term : terms())
    result.push_back(term.index);
  return result;
}

std::optional<LinearAddress> LinearAddress::substitute(const Function &fn,
                                                       llvm::function_ref<Value(Value)> replace) const {
  LinearAddress result = *this;
  result.termCount = 0;
  if (Value newBase = replace(base); newBase != base) {
    result = of(fn, newBase);
    result.advance(offset);
  }
  for (Term term : terms()) {
    Value index = std::exchange(term.index, replace(term.index));
    if (!(index == term.index ? result.addTerm(term) : result.addIndex(fn, term)))
      return std::nullopt;
  }
  result.neverWraps &= neverWraps;
  return result;
}

} // namespace hone
