// What branches, switches and assumes say about values, at the current point of a walk down the dominator
// tree. The facts are scoped as in Briggs, Cooper and Simpson, "Value Numbering" (1997), and never show in
// the IR.
//
// A fact compares its subject with another value. The facts are one stack, which is also the undo log, and
// those about one subject are linked. Nothing is derived until somebody asks, so assuming takes a few pushes
// and a value without facts costs one table read.
//
// Every member may make a constant. While a fact is held its values may be erased, but not be reshaped to
// compute something else.
#pragma once

#include "analysis/dominators.h"
#include "simplify/simplify.h"

#include "llvm/IR/ConstantRange.h"

namespace hone {

class Predicates {
public:
  /// Forgets all facts. An optimistic numbering passes its `leaders`: each value that is met inside a
  /// condition then stands for its leader, if it has one, and no flags are read (see `Trust::Optimistic`).
  void reset(Function &function, const SideTable<Value, Value> *leaders = nullptr);

  /// `rewind(mark())` forgets what was assumed in between.
  unsigned mark() const { return facts.size(); }
  void rewind(unsigned mark) {
    for (; facts.size() > mark; facts.pop_back())
      newest[facts.back().subject] = facts.back().previous;
  }

  /// Assumes that the edge was taken. Only those of a branch or a switch say anything.
  void assumeEdge(Edge e);
  /// Assumes that an i1 is neither poison nor the opposite of `holds`.
  void assume(Value condition, bool holds);
  /// Lets `constant` stand for `v`. Nothing follows about its operands.
  void assumeConstant(Value v, Value constant, bool mayBePoison) {
    push({v, constant, {}, static_cast<uint8_t>(IntPredicate::Eq), 0, constant, mayBePoison});
  }
  /// Assumes that a pointer is neither null nor poison.
  void assumeNonNull(Value pointer);

  bool knowsAbout(Value v) const { return newest.get(v) != 0; }
  /// A constant or an older value that is equal to `v` here, or none. For a pointer, ask
  /// `canSubstituteEqual`.
  Value equalTo(Value v) const { return knowsAbout(v) ? followEqualities(v) : Value(); }
  /// The values that a scalar integer can have here, unless it is poison. Never empty.
  llvm::ConstantRange range(Value v);
  /// The result of an icmp or an fcmp here. What needs neither a fact nor a phi is left to `simplify`.
  std::optional<bool> decide(const Operation &compare, Value a, Value b);
  /// The same, if each edge into `join`, which dominates the current point, gives that result. For when
  /// `decide` has failed.
  std::optional<bool> decideAtJoin(const Operation &compare, Value a, Value b, Block join,
                                   const Dominators &tree);

  /// `subject + offset` compares with `other` by `predicate`, which is a `FloatPredicate` for floats.
  struct Relation {
    Value subject, other;
    Value offset; ///< A constant, or none for 0.
    uint8_t predicate = 0;
    uint32_t previous = 0;    ///< The next older fact about `subject`.
    Value equal;              ///< What this fact or an older one allows in the place of `subject`.
    bool mayBePoison = false; ///< Then `equal` may stand for `subject`, but not `subject` for `equal`.
  };
  /// What was assumed since `mark`, oldest first.
  ArrayRef<Relation> since(unsigned mark) const { return ArrayRef(facts).drop_front(mark); }

private:
  using MaybeRange = std::optional<llvm::ConstantRange>;

  Trust trust() const { return leaders ? Trust::Optimistic : Trust::Full; }
  Value leaderOf(Value v) const {
    Value leader = leaders ? leaders->get(v) : Value();
    return leader ? leader : v;
  }
  Value operand(Value v, unsigned index) const { return leaderOf(fn->operand(v, index)); }
  Value followEqualities(Value v) const;
  Value representative(Value v) const;
  template <typename Visit> void forEachFact(Value v, Visit visit) const;

  void push(Relation fact);
  void assumeCondition(Value condition, bool holds, unsigned depth);
  void assumeIntegers(IntPredicate p, Value a, Value b, unsigned depth);
  void joinClasses(Value a, Value b, unsigned depth);
  void assumeFloats(FloatPredicate p, Value a, Value b);
  void assumePathTo(Edge e, Block top);

  std::optional<bool> decideByOrder(const Operation &compare, Value a, Value b) const;
  bool isNonNull(Value pointer) const;
  llvm::ConstantRange complete(Value v, const MaybeRange &narrowed) const;
  void startQuery();
  MaybeRange narrowedRange(Value v, unsigned depth);
  MaybeRange rangeFromOperands(Value v, unsigned depth);
  MaybeRange rangeOfPhi(Value phi);

  Function *fn = nullptr;
  const SideTable<Value, Value> *leaders = nullptr;
  SmallVector<Relation, 0> facts; ///< Slot 0 ends every list.
  SideTable<Value, uint32_t> newest;
  std::array<Value, 2> booleans;          ///< False and true, once they were needed.
  unsigned stepsLeft = 0, boundsLeft = 0; ///< Of the current range query.
};

/// `print-predicateinfo`: lists the facts that each edge and each assume adds.
void printPredicates(Function &fn, Context &context);

} // namespace hone
