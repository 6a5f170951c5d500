#include "transform/gvn/scalar_pre.h"

#include "analysis/dominators.h"
#include "ir/effects.h"
#include "simplify/simplify.h"
#include "transform/gvn/expression_table.h"
#include "transform/utils/edges.h"
#include "transform/utils/motion.h"
#include "transform/utils/replace.h"

#include "llvm/ADT/MapVector.h"

namespace hone {

namespace {

constexpr unsigned MaxJoinEdges = 32;
/// How many users of an operand, and how many phis of a block, are searched for a match.
constexpr unsigned MaxUsersSearched = 32, MaxPhisSearched = 32;
/// How many instructions are passed to show that one which may trap is certain to run.
constexpr unsigned MaxInstructionsPassed = 32;

/// Values have been numbered, so equal operands are the same value, and a match is among an operand's users.
class JoinEliminator {
public:
  JoinEliminator(Function &fn, Context &context, bool partial)
      : fn(fn), context(context), tree(dominators(fn, context)), partial(partial) {}

  void run() {
    for (Block b : tree.preorder())
      for (Value inst : fn.body(b))
        if (isPure(fn.op(inst)) && fn.isUsed(inst))
          if (Block join = joinFor(inst))
            eliminate(inst, join);
    llvm::SmallDenseMap<Edge, Block> splits;
    for (auto [copy, e] : awaitingSplit) {
      Block &middle = splits[e];
      if (!middle)
        middle = fn.splitEdge(e);
      fn.moveBefore(copy, fn.terminator(middle));
    }
  }

private:
  /// What one edge has of the result.
  struct Source {
    Value value;
    bool isDuplicate = false;
  };

  /// The block through whose phis `inst` can be translated, or none.
  Block joinFor(Value inst) const {
    Block lowest;
    bool allShared = true;
    for (Value operand : fn.operands(inst)) {
      allShared &= fn.isConstant(operand) || !fn.hasOneUse(operand);
      if (Block home = fn.block(operand); home && (!lowest || tree.depth(home) > tree.depth(lowest)))
        lowest = home;
    }
    bool onlyPhis = lowest && llvm::all_of(fn.operands(inst), [&](Value operand) {
                      return fn.block(operand) != lowest || fn.is(operand, Op::Phi);
                    });
    Block join = onlyPhis ? lowest : Block();
    if (lowest != fn.block(inst) && allShared && fn.incoming(fn.block(inst)).size() > 1)
      join = fn.block(inst);
    size_t edges = fn.incoming(join).size();
    return edges >= 2 && edges <= MaxJoinEdges ? join : Block();
  }

  void translate(Value inst, Edge e) {
    operands.clear();
    for (Value operand : fn.operands(inst))
      operands.push_back(valueArrivingBy(fn, operand, e));
  }

  bool computes(Value v, Operation operation) const {
    if (fn.op(v) != operation.op)
      return false;
    if (fn.operation(v).sameWork(operation) && fn.operands(v) == ArrayRef(operands))
      return true;
    return commute(operation) && fn.operation(v).sameWork(operation) && fn.operand(v, 0) == operands[1] &&
           fn.operand(v, 1) == operands[0];
  }

  bool isAvailableOn(Value v, Edge e) const {
    Edge only = awaitingSplit.lookup(v);
    return only ? only == e : tree.isAvailableOn(v, e);
  }

  Source findOn(Edge e, Value inst) {
    translate(inst, e);
    Operation operation = fn.operation(inst);
    if (fn.operands(inst) != ArrayRef(operands))
      if (Value simpler = simplify(fn, operation, operands))
        return {simpler};
    Value rarest;
    for (Value operand : operands)
      if (!fn.isConstant(operand) && (!rarest || fn.useCount(operand) < fn.useCount(rarest)))
        rarest = operand;
    unsigned budget = MaxUsersSearched;
    for (Use use : fn.uses(rarest)) {
      if (budget-- == 0)
        break;
      if (use.user != inst && computes(use.user, operation) && isAvailableOn(use.user, e))
        return {use.user, true};
    }
    return {};
  }

  Value findPhi(Block join, ArrayRef<Value> incoming) const {
    unsigned budget = MaxPhisSearched;
    for (Value phi = fn.firstPhi(join); phi && budget-- != 0; phi = fn.next(phi))
      if (fn.operands(phi) == incoming)
        return phi;
    return {};
  }

  bool runsWheneverItsBlockDoes(Value inst) const {
    unsigned budget = MaxInstructionsPassed;
    for (Value before = fn.previous(inst); before; before = fn.previous(before))
      if (budget-- == 0 || !effects(fn, before).alwaysContinues())
        return false;
    return true;
  }

  bool canMoveTo(Edge e, Value inst) const {
    return (fn.is(fn.terminator(fn.source(e)), Op::Jump) || fn.canSplit(e)) &&
           (canSpeculate(fn, inst) || runsWheneverItsBlockDoes(inst));
  }

  Value copyTo(Edge e, Value inst) {
    translate(inst, e);
    Value end = fn.terminator(fn.source(e));
    Value copy = fn.insert(fn.operation(inst), operands, end, fn.loc(inst).withoutLine());
    // Edges are split at the end, so that the dominator tree stays true.
    if (!fn.is(end, Op::Jump))
      awaitingSplit.insert({copy, e});
    return copy;
  }

  /// Whether the code generator folds it into its users, which a phi would prevent.
  bool foldsIntoUsers(Value inst) const {
    Op op = fn.op(inst);
    return op == Op::ICmp || op == Op::FCmp || op == Op::PtrAdd || op == Op::Trunc || op == Op::BitCast ||
           op == Op::ExtractValue || op == Op::Freeze || op == Op::PtrToInt || op == Op::IntToPtr;
  }

  /// Whether a phi of `results` holds only constants, or `mayReplace` the phi that `inst` alone uses.
  bool isPhiFree(Value inst, ArrayRef<Value> results, bool mayReplace) const {
    Value first = fn.operand(inst, 0);
    return llvm::all_of(results, [&](Value v) { return fn.isConstant(v); }) ||
           (mayReplace && fn.is(first, Op::Phi) && fn.hasOneUse(first));
  }

  void eliminate(Value inst, Block join) {
    ArrayRef<Edge> edges = fn.incoming(join);
    bool isHeader = headsCycle(fn, join);
    bool mayMove = partial && join == fn.block(inst) && !isHeader && !foldsIntoUsers(inst);
    SmallVector<Value, 4> results, duplicates;
    Edge lacking;
    for (Edge e : edges) {
      Source source = findOn(e, inst);
      if (!source.value && (!mayMove || std::exchange(lacking, e)))
        return;
      results.push_back(source.value);
      if (source.isDuplicate)
        duplicates.push_back(source.value);
    }

    Value merged;
    if (lacking) {
      if (!canMoveTo(lacking, inst))
        return;
      results[fn.incomingIndex(lacking)] = copyTo(lacking, inst);
    } else if (llvm::all_equal(results) && fn.block(results[0]) != join) {
      merged = results[0];
    } else if (Value phi = findPhi(join, results)) {
      merged = phi;
      weakenToMatch(fn, merged, inst);
    } else if ((isHeader || foldsIntoUsers(inst)) &&
               !isPhiFree(inst, results, duplicates.empty() && !isHeader)) {
      return; // A new phi would cost a register, throughout a loop or for nothing.
    }
    for (Value duplicate : duplicates)
      weakenToMatch(fn, duplicate, inst);
    if (!merged) {
      merged = fn.addPhi(join, fn.type(inst), results);
      fn.setName(merged, fn.name(inst));
      if (join == fn.block(inst))
        fn.setLoc(merged, fn.loc(inst));
    }
    context.count(lacking ? "gvn.partially-redundant" : "gvn.redundant-at-join");
    context.remark(Remark::Kind::Passed, "gvn", "ScalarPRE", fn, inst, [&] {
      return spelling(fn.op(inst)).str() + (lacking ? " moved to the one predecessor that did not compute it"
                                                    : " eliminated: every predecessor computes it");
    });
    fn.replaceAndErase(inst, merged);
  }

  Function &fn;
  Context &context;
  const Dominators &tree;
  bool partial;
  SmallVector<Value, 3> operands;                     ///< Of the current operation, on the current edge.
  llvm::SmallMapVector<Value, Edge, 4> awaitingSplit; ///< Copies that belong on a critical edge.
};

} // namespace

void eliminateAtJoins(Function &fn, Context &context, bool partial) {
  if (fn.blocks().size() > 1)
    JoinEliminator(fn, context, partial).run();
}

} // namespace hone
