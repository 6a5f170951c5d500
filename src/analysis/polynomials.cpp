#include "analysis/polynomials.h"

#include "ir/printer.h"
#include "simplify/known_bits.h"

#include "llvm/ADT/StringExtras.h"

namespace hone {

namespace {

/// The most nodes of an expression as a tree. It bounds the time and the depth of every recursion over one.
constexpr unsigned MaxSize = 48;

int64_t wrap(uint64_t value, unsigned width) { return llvm::SignExtend64(value, width); }
uint64_t asUnsigned(int64_t value, unsigned width) { return value & llvm::maskTrailingOnes<uint64_t>(width); }

} // namespace

void Polynomials::reset(const Function &function, const Loops &loops) {
  fn = &function;
  forest = &loops;
  nodes.resize(1);
  byHash.clear();
}

Expr Polynomials::intern(Node node) {
  uint64_t hash =
      mixHash(static_cast<unsigned>(node.kind) << 8 | node.width, uint64_t{node.value.index} << 32);
  hash = mixHash(mixHash(hash, node.loop.index), node.constant + node.isFrozen);
  unsigned size = 1;
  for (auto [operand, factor] : node.terms) {
    if (!operand)
      return {};
    const Node &part = nodes[operand.index];
    hash = mixHash(mixHash(hash, operand.index), factor);
    size += part.size;
    if (forest->position(part.latest) > forest->position(node.latest))
      node.latest = part.latest;
  }
  if (size > MaxSize)
    return {};
  node.size = size;
  // The two highest keys are the map's own. A collision moves on to the next key.
  for (hash >>= 2;; ++hash) {
    auto [entry, isNew] = byHash.try_emplace(hash, nodes.size());
    if (isNew) {
      nodes.push_back(std::move(node));
      return entry->second;
    }
    if (const Node &have = nodes[entry->second.index];
        std::tie(have.kind, have.width, have.isFrozen, have.value, have.loop, have.constant, have.terms) ==
        std::tie(node.kind, node.width, node.isFrozen, node.value, node.loop, node.constant, node.terms))
      return entry->second;
  }
}

std::optional<int64_t> Polynomials::asConstant(Expr e) const {
  const Node &node = nodes[e.index];
  return e && node.kind == Kind::Sum && node.terms.empty() ? std::optional(node.constant) : std::nullopt;
}

Expr Polynomials::constant(unsigned width, int64_t value) {
  return intern({.width = static_cast<uint8_t>(width), .constant = wrap(value, width)});
}

Expr Polynomials::unknown(Value v, unsigned width) {
  return intern(
      {.kind = Kind::Unknown, .width = static_cast<uint8_t>(width), .value = v, .latest = fn->block(v)});
}

Expr Polynomials::ofLoop(Kind kind, Loop loop, unsigned width) {
  return intern(
      {.kind = kind, .width = static_cast<uint8_t>(width), .loop = loop, .latest = forest->header(loop)});
}

Expr Polynomials::atom(Kind kind, unsigned width, ArrayRef<Expr> operands) {
  Node node = {.kind = kind, .width = static_cast<uint8_t>(width)};
  for (Expr operand : operands)
    node.terms.push_back({operand});
  return intern(std::move(node));
}

Polynomials::Node Polynomials::asSum(Expr e) const {
  const Node &node = nodes[e.index];
  if (node.kind == Kind::Sum)
    return {.width = node.width, .constant = node.constant, .terms = node.terms};
  return {.width = node.width, .terms = {{e}}};
}

Expr Polynomials::add(Expr a, Expr b, int64_t factor) {
  if (!a || !b)
    return {};
  assert(width(a) == width(b));
  if (isZero(b))
    return a;
  if (factor == 1 && isZero(a))
    return b;
  Node sum = asSum(a), addend = asSum(b);
  auto accumulate = [&](int64_t &into, uint64_t amount) { into = wrap(into + amount * factor, sum.width); };
  accumulate(sum.constant, addend.constant);
  for (const Term &term : addend.terms) {
    Term *place = llvm::partition_point(sum.terms, [&](const Term &t) { return t.operand < term.operand; });
    if (place == sum.terms.end() || place->operand != term.operand)
      place = sum.terms.insert(place, {term.operand, 0});
    accumulate(place->factor, term.factor);
    if (place->factor == 0)
      sum.terms.erase(place);
  }
  if (sum.constant == 0 && sum.terms.size() == 1 && sum.terms[0].factor == wrap(1, sum.width))
    return sum.terms[0].operand;
  return intern(std::move(sum));
}

Expr Polynomials::multiplyMonomials(Expr a, Expr b) {
  SmallVector<Expr, 4> atoms;
  for (Expr side : {a, b}) {
    if (nodes[side.index].kind != Kind::Product)
      atoms.push_back(side);
    else
      for (const Term &term : nodes[side.index].terms)
        atoms.push_back(term.operand);
  }
  llvm::sort(atoms);
  return atom(Kind::Product, width(a), atoms);
}

Expr Polynomials::multiply(Expr a, Expr b) {
  if (!a || !b)
    return {};
  Node left = asSum(a), right = asSum(b);
  Expr result = scale(b, left.constant);
  for (const Term &x : left.terms) {
    result = add(result, x.operand, static_cast<uint64_t>(x.factor) * right.constant);
    for (const Term &y : right.terms)
      if (result)
        result =
            add(result, multiplyMonomials(x.operand, y.operand), static_cast<uint64_t>(x.factor) * y.factor);
  }
  return result;
}

Expr Polynomials::divide(Expr a, Expr b) {
  if (!a || !b || isZero(b))
    return {};
  unsigned bits = width(a);
  if (std::optional<int64_t> divisor = asConstant(b)) {
    if (asUnsigned(*divisor, bits) == 1)
      return a;
    if (std::optional<int64_t> dividend = asConstant(a))
      return constant(bits, asUnsigned(*dividend, bits) / asUnsigned(*divisor, bits));
  }
  return atom(Kind::UDiv, bits, {a, b});
}

Expr Polynomials::minMax(Kind kind, Expr a, Expr b) {
  if (!a || !b)
    return {};
  if (a == b)
    return a;
  std::optional<int64_t> x = asConstant(a), y = asConstant(b);
  if (x && y) {
    bool isSigned = kind == Kind::SMin || kind == Kind::SMax;
    bool firstIsLess = isSigned ? *x < *y : static_cast<uint64_t>(*x) < static_cast<uint64_t>(*y);
    return firstIsLess == (kind == Kind::SMax || kind == Kind::UMax) ? b : a;
  }
  if (kind == Kind::FirstMin && (y || x.value_or(0) != 0))
    kind = Kind::UMin;
  if (kind != Kind::SMin && kind != Kind::SMax && (x == 0 || y == 0))
    return (x == 0) == (kind == Kind::UMax) ? b : a;
  if (kind != Kind::FirstMin && b < a)
    std::swap(a, b);
  return atom(kind, width(a), {a, b});
}

Expr Polynomials::rebuild(Expr e, unsigned bits, llvm::function_ref<Expr(Expr)> change) {
  const Node &node = nodes[e.index];
  auto operand = [&](unsigned index) { return change(node.terms[index].operand); };
  switch (node.kind) {
  case Kind::Sum: {
    Expr sum = constant(bits, node.constant);
    for (const Term &term : node.terms)
      sum = add(sum, change(term.operand), term.factor);
    return sum;
  }
  case Kind::Product: {
    Expr product = operand(0);
    for (unsigned index = 1; index < node.terms.size(); ++index)
      product = multiply(product, operand(index));
    return product;
  }
  case Kind::Trunc:
  case Kind::ZExt:
  case Kind::SExt:
    return resize(operand(0), bits, node.kind);
  default: {
    Expr a = operand(0), b = operand(1);
    return node.kind == Kind::UDiv ? divide(a, b) : minMax(node.kind, a, b);
  }
  }
}

Expr Polynomials::truncate(Expr e, unsigned bits) {
  const Node &node = nodes[e.index];
  switch (node.kind) {
  case Kind::Sum:
  case Kind::Product:
    return rebuild(e, bits, [&](Expr operand) { return truncate(operand, bits); });
  case Kind::Counter:
  case Kind::Pairs:
    return ofLoop(node.kind, node.loop, bits);
  case Kind::Trunc:
  case Kind::ZExt:
  case Kind::SExt:
    return resize(node.terms[0].operand, bits, node.kind);
  default:
    return atom(Kind::Trunc, bits, e);
  }
}

Expr Polynomials::resize(Expr e, unsigned bits, Kind extension) {
  if (!e || width(e) == bits)
    return e;
  if (bits < width(e))
    return truncate(e, bits);
  if (std::optional<int64_t> value = asConstant(e))
    return constant(bits, extension == Kind::SExt ? *value : asUnsigned(*value, width(e)));
  if (const Node &node = nodes[e.index]; node.kind == Kind::ZExt || node.kind == extension)
    return atom(node.kind, bits, node.terms[0].operand);
  return atom(extension, bits, e);
}

Polynomials::Affine Polynomials::asAffine(Expr e, Loop loop) {
  if (!e)
    return {};
  unsigned bits = width(e);
  if (isInvariant(e, loop))
    return {e, constant(bits, 0)};
  if (Kind kind = nodes[e.index].kind; kind != Kind::Sum && kind != Kind::Product && kind != Kind::Counter)
    return {};
  Node sum = asSum(e);
  Expr k = counter(loop, bits), start = constant(bits, sum.constant), step = constant(bits, 0);
  for (const Term &term : sum.terms) {
    if (isInvariant(term.operand, loop)) {
      start = add(start, term.operand, term.factor);
      continue;
    }
    const Node &monomial = nodes[term.operand.index];
    Expr others = constant(bits, 1);
    unsigned degree = term.operand == k;
    if (monomial.kind == Kind::Product) {
      for (const Term &part : monomial.terms) {
        if (part.operand == k)
          ++degree;
        else
          others = multiply(others, part.operand);
      }
    }
    if (degree != 1 || !isInvariant(others, loop))
      return {};
    step = add(step, others, term.factor);
  }
  return {start, step};
}

Expr Polynomials::sumOverIterations(Expr step, Loop loop) {
  Affine parts = asAffine(step, loop);
  if (!parts)
    return {};
  Expr linear = multiply(parts.start, counter(loop, width(step)));
  return isZero(parts.step) ? linear
                            : add(linear, multiply(parts.step, ofLoop(Kind::Pairs, loop, width(step))));
}

Expr Polynomials::atIteration(Expr e, Loop loop, Expr k) {
  if (!e || isInvariant(e, loop))
    return e;
  const Node &node = nodes[e.index];
  if (node.kind == Kind::Unknown || !k || (node.loop && node.loop != loop))
    return {};
  if (node.kind == Kind::Counter)
    return resize(k, node.width);
  if (node.kind != Kind::Pairs)
    return rebuild(e, node.width, [&](Expr operand) { return atIteration(operand, loop, k); });
  // With h = k / 2, one of k and k - 1 is 2h and the other 2(k - h) - 1. So nothing is lost to wrapping.
  Expr half = resize(width(k) == 1 ? constant(1, 0) : divide(k, constant(width(k), 2)), node.width);
  return multiply(half, add(scale(subtract(resize(k, node.width), half), 2), -1));
}

Expr Polynomials::oneIterationEarlier(Expr e, Loop loop) { return subtract(e, asAffine(e, loop).step); }

void Polynomials::collectUnknowns(Expr e, SmallVectorImpl<Expr> &into) const {
  if (nodes[e.index].kind == Kind::Unknown)
    into.push_back(e);
  for (const Term &term : nodes[e.index].terms)
    collectUnknowns(term.operand, into);
}

Expr Polynomials::freezeAtoms(Expr e, ArrayRef<Expr> trusted) {
  Node node = nodes[e.index];
  if (!node.terms.empty())
    return rebuild(e, node.width, [&](Expr operand) { return freezeAtoms(operand, trusted); });
  if (node.kind != Kind::Unknown || llvm::is_contained(trusted, e) || isNeverPoison(*fn, node.value))
    return e;
  node.isFrozen = true;
  return intern(std::move(node));
}

unsigned Polynomials::trailingZeros(Expr e) const {
  const Node &node = nodes[e.index];
  unsigned zeros = 0;
  if (node.kind == Kind::Sum) {
    zeros = llvm::countr_zero<uint64_t>(node.constant);
    for (auto [operand, factor] : node.terms)
      zeros = std::min(zeros, llvm::countr_zero<uint64_t>(factor) + trailingZeros(operand));
  } else if (node.kind == Kind::Unknown && !fn->is(node.value, Op::None)) {
    zeros = knownBits(*fn, node.value).countMinTrailingZeros();
  } else if (node.kind == Kind::Product || (node.kind >= Kind::Trunc && node.kind <= Kind::SExt)) {
    for (const Term &term : node.terms)
      zeros += trailingZeros(term.operand);
  }
  return std::min<unsigned>(zeros, node.width);
}

std::string Polynomials::toString(Expr e) {
  if (!e)
    return "unknown";
  const Node &node = nodes[e.index];
  if (Loop loop = forest->loopOf(node.latest))
    if (Affine parts = asAffine(e, loop))
      return "{" + toString(parts.start) + ",+," + toString(parts.step) + "}<" +
             hone::toString(*fn, forest->header(loop)) + ">";
  SmallVector<std::string, 4> parts;
  for (auto [operand, factor] : node.terms)
    parts.push_back((factor == 1 ? "" : std::to_string(factor) + " * ") + toString(operand));
  switch (node.kind) {
  case Kind::Sum:
    if (node.constant != 0 || parts.empty())
      parts.push_back(std::to_string(node.constant));
    return node.terms.empty() ? parts[0] : "(" + llvm::join(parts, " + ") + ")";
  case Kind::Product:
    return llvm::join(parts, " * ");
  case Kind::Unknown:
    return hone::toString(*fn, node.value);
  case Kind::Pairs:
    return "{0,+,0,+,1}<" + hone::toString(*fn, forest->header(node.loop)) + ">";
  default: {
    static constexpr const char *Names[] = {"trunc", "zext", "sext", "udiv",    "smin",
                                            "smax",  "umin", "umax", "umin_seq"};
    return Names[static_cast<unsigned>(node.kind) - static_cast<unsigned>(Kind::Trunc)] +
           ("(" + llvm::join(parts, ", ") + ")");
  }
  }
}

} // namespace hone
