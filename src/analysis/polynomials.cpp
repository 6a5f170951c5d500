#include "analysis/polynomials.h"

#include "ir/printer.h"
#include "simplify/known_bits.h"

#include "llvm/ADT/StringExtras.h"

namespace hone {

namespace {

/// The most nodes of an expression as a tree. It bounds the time and the depth of every recursion over one.
constexpr unsigned MaxSize = 48;
constexpr unsigned FirstBucketCount = 256;

int64_t wrap(uint64_t value, unsigned width) { return llvm::SignExtend64(value, width); }
uint64_t asUnsigned(int64_t value, unsigned width) { return value & llvm::maskTrailingOnes<uint64_t>(width); }

} // namespace

void Polynomials::reset(const Function &function, const Loops &loops) {
  static constexpr Node None;
  fn = &function;
  forest = &loops;
  arena.Reset();
  nodes.assign(1, &None);
  buckets.assign(FirstBucketCount, {});
}

void Polynomials::growBuckets() {
  SmallVector<Bucket, 0> old(buckets);
  buckets.assign(4 * old.size(), {});
  for (Bucket bucket : old) {
    size_t at = bucket.hash & (buckets.size() - 1);
    while (bucket.expr && buckets[at].expr)
      at = (at + 1) & (buckets.size() - 1);
    if (bucket.expr)
      buckets[at] = bucket;
  }
}

Expr Polynomials::intern(Node node) {
  uint64_t hash = mixHash(static_cast<unsigned>(node.kind) << 8 | node.width,
                          uint64_t{node.value.index + node.loop.index} << 32);
  hash = mixHash(hash, node.constant + node.isFrozen);
  for (auto [operand, factor] : node.terms)
    hash = mixHash(hash, static_cast<uint64_t>(factor) << 32 | operand.index);
  size_t mask = buckets.size() - 1, at = hash & mask;
  for (; Expr known = buckets[at].expr; at = (at + 1) & mask) {
    if (const Node &have = (*this)[known];
        buckets[at].hash == static_cast<uint32_t>(hash) &&
        std::tie(have.kind, have.width, have.isFrozen, have.value, have.loop, have.constant, have.terms) ==
            std::tie(node.kind, node.width, node.isFrozen, node.value, node.loop, node.constant, node.terms))
      return known;
  }

  unsigned size = 1;
  for (const Term &term : node.terms) {
    const Node &part = (*this)[term.operand];
    size += part.size;
    if (!term.operand || size > MaxSize)
      return {};
    if (forest->position(part.latest) > forest->position(node.latest))
      node.latest = part.latest;
  }
  node.size = size;
  if (!node.terms.empty())
    node.terms = node.terms.copy(arena);
  Expr made(nodes.size());
  nodes.push_back(new (arena) Node(node));
  buckets[at] = {static_cast<uint32_t>(hash), made};
  if (2 * nodes.size() > buckets.size())
    growBuckets();
  return made;
}

Expr Polynomials::intern(const Sum &sum, unsigned width) {
  if (sum.constant == 0 && sum.terms.size() == 1 && sum.terms[0].factor == wrap(1, width))
    return sum.terms[0].operand;
  return intern({.width = static_cast<uint8_t>(width), .constant = sum.constant, .terms = sum.terms});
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
  SmallVector<Term, 4> terms;
  for (Expr operand : operands)
    terms.push_back({operand});
  return intern({.kind = kind, .width = static_cast<uint8_t>(width), .terms = terms});
}

Polynomials::Sum Polynomials::asSum(Expr e) const {
  const Node &node = (*this)[e];
  Sum sum = {node.constant};
  if (node.kind != Kind::Sum)
    sum.terms.push_back({e});
  else
    for (const Term &term : node.terms)
      sum.terms.push_back(term);
  return sum;
}

Expr Polynomials::add(Expr a, Expr b, int64_t factor) {
  if (!a || !b)
    return {};
  assert(width(a) == width(b));
  if (isZero(b))
    return a;
  if (factor == 1 && isZero(a))
    return b;
  unsigned bits = width(a);
  Sum sum = asSum(a), addend = asSum(b);
  auto accumulate = [&](int64_t &into, uint64_t amount) { into = wrap(into + amount * factor, bits); };
  accumulate(sum.constant, addend.constant);
  for (const Term &term : addend.terms) {
    Term *place = llvm::partition_point(sum.terms, [&](const Term &t) { return t.operand < term.operand; });
    if (place == sum.terms.end() || place->operand != term.operand)
      place = sum.terms.insert(place, {term.operand, 0});
    accumulate(place->factor, term.factor);
    if (place->factor == 0)
      sum.terms.erase(place);
  }
  return intern(sum, bits);
}

Expr Polynomials::multiplyMonomials(Expr a, Expr b) {
  SmallVector<Expr, 4> atoms;
  for (Expr side : {a, b}) {
    if ((*this)[side].kind != Kind::Product)
      atoms.push_back(side);
    else
      for (const Term &term : (*this)[side].terms)
        atoms.push_back(term.operand);
  }
  llvm::sort(atoms);
  return atom(Kind::Product, width(a), atoms);
}

Expr Polynomials::multiply(Expr a, Expr b) {
  if (!a || !b)
    return {};
  if (std::optional<int64_t> factor = asConstant(a))
    return scale(b, *factor);
  Sum left = asSum(a), right = asSum(b);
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
  const Node &node = (*this)[e];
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
  const Node &node = (*this)[e];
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
  if (const Node &node = (*this)[e]; node.kind == Kind::ZExt || node.kind == extension)
    return atom(node.kind, bits, node.terms[0].operand);
  return atom(extension, bits, e);
}

Polynomials::Affine Polynomials::asAffine(Expr e, Loop loop) {
  if (!e)
    return {};
  unsigned bits = width(e);
  if (isInvariant(e, loop))
    return {e, constant(bits, 0)};
  if (Kind kind = (*this)[e].kind; kind != Kind::Sum && kind != Kind::Product && kind != Kind::Counter)
    return {};
  auto isCounter = [&](Expr atom) {
    return (*this)[atom].kind == Kind::Counter && (*this)[atom].loop == loop;
  };
  Sum sum = asSum(e), start = {sum.constant};
  int64_t stride = 0;
  SmallVector<Term, 2> products;
  for (const Term &term : sum.terms) {
    if (isInvariant(term.operand, loop))
      start.terms.push_back(term);
    else if (isCounter(term.operand))
      stride = term.factor;
    else if ((*this)[term.operand].kind == Kind::Product)
      products.push_back(term);
    else
      return {};
  }
  Expr step = constant(bits, stride);
  for (const Term &term : products) {
    Expr others = constant(bits, 1);
    unsigned degree = 0;
    for (const Term &part : (*this)[term.operand].terms) {
      if (isCounter(part.operand))
        ++degree;
      else
        others = multiply(others, part.operand);
    }
    if (degree != 1 || !isInvariant(others, loop))
      return {};
    step = add(step, others, term.factor);
  }
  return {intern(start, bits), step};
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
  const Node &node = (*this)[e];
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
  if ((*this)[e].kind == Kind::Unknown)
    into.push_back(e);
  for (const Term &term : (*this)[e].terms)
    collectUnknowns(term.operand, into);
}

Expr Polynomials::freezeAtoms(Expr e, ArrayRef<Expr> trusted) {
  Node node = (*this)[e];
  if (!node.terms.empty())
    return rebuild(e, node.width, [&](Expr operand) { return freezeAtoms(operand, trusted); });
  if (node.kind != Kind::Unknown || llvm::is_contained(trusted, e) || isNeverPoison(*fn, node.value))
    return e;
  node.isFrozen = true;
  return intern(node);
}

unsigned Polynomials::trailingZeros(Expr e) const {
  const Node &node = (*this)[e];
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
  const Node &node = (*this)[e];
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
