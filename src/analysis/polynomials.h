// The algebra under scalar evolution: polynomials in wrapping integers of up to 64 bits.
//
// An expression is a constant plus a sum of multiples of products of atoms. An atom is a value of the
// function, the number of iterations that a loop has completed, or an operation that the algebra cannot look
// into. Equal polynomials have equal ids. Expressions carry no wrap flags: all arithmetic is modulo 2^width.
//
// Sizes are bounded. A result that would be too large is none, and none as an operand gives none.
#pragma once

#include "analysis/loops.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Allocator.h"

namespace hone {

using Expr = Id<struct ExprTag>;

class Polynomials {
public:
  static constexpr unsigned MaxWidth = 64;

  enum class Kind : uint8_t {
    Sum,     ///< `constant` plus the terms; a constant has no terms.
    Product, ///< Of two or more atoms.
    // Atoms.
    Unknown, ///< `value`; for a pointer, its address.
    Counter, ///< k: how often the back edge of `loop` was taken since the loop was entered.
    Pairs,   ///< k (k - 1) / 2, which is the sum of the earlier values of k.
    Trunc,
    ZExt,
    SExt,
    UDiv,
    SMin,
    SMax,
    UMin,
    UMax,
    FirstMin, ///< As `UMin`, but the second operand may be poison if the first is 0.
  };
  struct Term {
    Expr operand;
    int64_t factor = 1; ///< Sign-extended from the width.
    bool operator==(const Term &) const = default;
  };
  struct Node {
    Kind kind = Kind::Sum;
    uint8_t width = 0;
    uint16_t size = 1;     ///< Of the expression as a tree.
    bool isFrozen = false; ///< Of an `Unknown` that stands for some number if its value is poison.
    Value value;
    Loop loop;
    /// The last block in which one of its atoms gets its value; none if they all exist from the start.
    Block latest;
    int64_t constant = 0;
    ArrayRef<Term> terms;
  };
  /// `start + step * k`, both invariant in the loop. False if the expression has no such form.
  struct Affine {
    Expr start, step;
    explicit operator bool() const { return start && step; }
  };

  void reset(const Function &fn, const Loops &loops);

  /// The reference lasts until `reset`.
  const Node &operator[](Expr e) const { return *nodes[e.index]; }
  unsigned width(Expr e) const { return nodes[e.index]->width; }
  std::optional<int64_t> asConstant(Expr e) const {
    const Node &node = (*this)[e];
    return e && node.kind == Kind::Sum && node.terms.empty() ? std::optional(node.constant) : std::nullopt;
  }
  bool isZero(Expr e) const { return asConstant(e) == 0; }
  /// For an expression that has a meaning inside the loop.
  bool isInvariant(Expr e, Loop loop) const { return e && !forest->contains(loop, nodes[e.index]->latest); }

  Expr constant(unsigned width, int64_t value);
  Expr unknown(Value v, unsigned width);
  Expr counter(Loop loop, unsigned width) { return ofLoop(Kind::Counter, loop, width); }
  /// `a + factor * b`.
  Expr add(Expr a, Expr b, int64_t factor = 1);
  Expr add(Expr a, int64_t b) { return a ? add(a, constant(width(a), b)) : a; }
  Expr subtract(Expr a, Expr b) { return add(a, b, -1); }
  Expr scale(Expr a, int64_t factor) { return a ? add(constant(width(a), 0), a, factor) : a; }
  Expr multiply(Expr a, Expr b);
  /// Unsigned. The divisor must not be 0 where the result is used.
  Expr divide(Expr a, Expr b);
  Expr minMax(Kind kind, Expr a, Expr b);
  /// Truncates, or else extends as a whole: `ScalarEvolution::extend` can do better.
  Expr resize(Expr e, unsigned width, Kind extension = Kind::ZExt);

  Affine asAffine(Expr e, Loop loop);
  /// The sum of `step` over the iterations before the current one; none unless `step` is affine.
  Expr sumOverIterations(Expr step, Loop loop);
  /// `e` in the iteration `k`, an unsigned number of any width. None if `e` has another part that varies.
  Expr atIteration(Expr e, Loop loop, Expr k);
  /// `e` in the iteration before the current one, if `e` is affine.
  Expr oneIterationEarlier(Expr e, Loop loop);

  /// Appends the `Unknown` atoms of `e`.
  void collectUnknowns(Expr e, SmallVectorImpl<Expr> &into) const;
  /// `e` with those `Unknown` atoms frozen that may be poison, except the `trusted` ones.
  Expr freezeAtoms(Expr e, ArrayRef<Expr> trusted);

  /// A lower bound on its trailing zero bits.
  unsigned trailingZeros(Expr e) const;
  /// Affine parts are written as recurrences, `{start,+,step}<header>`.
  std::string toString(Expr e);

protected:
  const Function *fn = nullptr;
  const Loops *forest = nullptr;

private:
  struct Sum {
    int64_t constant = 0;
    SmallVector<Term, 6> terms;
  };
  struct Bucket {
    uint32_t hash = 0;
    Expr expr;
  };

  /// Keeps a copy of the node's terms.
  Expr intern(Node node);
  void growBuckets();
  Expr ofLoop(Kind kind, Loop loop, unsigned width);
  Expr atom(Kind kind, unsigned width, ArrayRef<Expr> operands);
  Expr multiplyMonomials(Expr a, Expr b);
  Expr truncate(Expr e, unsigned width);
  /// `e` as a sum, whatever its kind.
  Sum asSum(Expr e) const;
  Expr intern(const Sum &sum, unsigned width);
  /// Builds `e` again at `width`, with `change(operand)` for each of its operands.
  Expr rebuild(Expr e, unsigned width, llvm::function_ref<Expr(Expr)> change);

  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 16384> arena; ///< Holds the nodes and their terms.
  SmallVector<const Node *, 0> nodes;
  SmallVector<Bucket, 0> buckets; ///< An open hash table over `nodes`.
};

} // namespace hone
