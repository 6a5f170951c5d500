#include "transform/scalar/reassociate.h"

#include "simplify/builder.h"
#include "simplify/term.h"
#include "transform/utils/algebra.h"
#include "transform/utils/replace.h"

#include "llvm/ADT/DenseMap.h"

namespace hone {

namespace {

/// What lies deeper in a tree than this many operands stays as it is.
constexpr unsigned MaxLeaves = 32;

/// The operation of the trees that `v` can be part of, or none.
Op familyOf(const Function &fn, Value v) {
  Op op = fn.op(v);
  if (op == Op::FAdd || op == Op::FMul)
    return fn.flags(v).has(Regroupable) ? op : Op::None;
  if (op == Op::Add || op == Op::Sub)
    return Op::Add;
  return op == Op::Mul || isBitwise(op) ? op : Op::None;
}

/// Whether `v` is part of the tree of its only user.
bool isInner(const Function &fn, Value v, Op family) {
  return familyOf(fn, v) == family && fn.hasOneUse(v) && familyOf(fn, fn.firstUser(v)) == family &&
         fn.block(fn.firstUser(v)) == fn.block(v);
}

struct Tree {
  struct Leaf {
    Value value;
    int count = 1; ///< How often a sum has it.
  };

  Tree(const Function &fn, Value root);
  /// The same for all trees with the same leaves.
  uint32_t hash() const;

  Op family;
  Flags flags;                 ///< Those that hold for any grouping.
  SmallVector<Leaf, 8> leaves; ///< In the order of their ids.
  bool shrinks = false;

private:
  void mergeEqualLeaves();
};

Tree::Tree(const Function &fn, Value root)
    : family(familyOf(fn, root)), flags(fn.flags(root) & FastMathFlags.without(RangeFlags)) {
  unsigned constants = 0;
  for (SmallVector<Leaf, 8> pending = {{root}}; !pending.empty();) {
    auto [v, sign] = pending.pop_back_val();
    if (v == root || (isInner(fn, v, family) && leaves.size() + pending.size() < MaxLeaves)) {
      flags &= fn.flags(v);
      pending.push_back({fn.operand(v, 0), sign});
      pending.push_back({fn.operand(v, 1), fn.is(v, Op::Sub) ? -sign : sign});
    } else {
      leaves.push_back({v, sign});
      constants += fn.is(v, Op::Int) || fn.is(v, Op::Float);
    }
  }
  shrinks = constants > 1;
  llvm::sort(leaves, [](Leaf a, Leaf b) { return a.value < b.value; });
  if (family == Op::Add || isBitwise(family))
    mergeEqualLeaves();
}

void Tree::mergeEqualLeaves() {
  SmallVector<Leaf, 8> merged;
  for (Leaf leaf : leaves) {
    if (merged.empty() || merged.back().value != leaf.value) {
      merged.push_back(leaf);
      continue;
    }
    int &count = merged.back().count;
    count = family == Op::Add ? count + leaf.count : family == Op::Xor ? !count : 1;
    shrinks |= count != 2 && count != -2;
  }
  llvm::erase_if(merged, [](Leaf leaf) { return leaf.count == 0; });
  leaves = std::move(merged);
}

uint32_t Tree::hash() const {
  auto result = static_cast<uint64_t>(family);
  for (Leaf leaf : leaves)
    result = mixHash(mixHash(result, leaf.value.index), leaf.count);
  return result;
}

/// Constants come last, where other rules expect them. Before them come the phis of the tree's own block, so
/// that a sum that is carried round a loop waits for one addition only.
bool ranksBefore(const Function &fn, Block home, Value a, Value b) {
  auto rank = [&](Value v) {
    bool isCarried = fn.is(v, Op::Phi) && fn.block(v) == home;
    return std::tuple(fn.isConstant(v), isCarried, fn.orderIndex(fn.block(v)), v);
  };
  return rank(a) < rank(b);
}

void rebuild(Function &fn, Value root) {
  Tree tree(fn, root);
  llvm::sort(tree.leaves,
             [&](Tree::Leaf a, Tree::Leaf b) { return ranksBefore(fn, fn.block(root), a.value, b.value); });
  Builder builder(fn, root);
  auto join = [&](Value total, Tree::Leaf leaf) {
    Value term =
        std::abs(leaf.count) == 1 ? leaf.value : builder.binary(Op::Mul, leaf.value, std::abs(leaf.count));
    if (leaf.count < 0)
      return builder.binary(Op::Sub, total ? total : fn.zero(fn.type(root)), term);
    return total ? builder.binary(tree.family, total, term, tree.flags) : term;
  };
  // A sum starts with something to subtract from.
  auto *first = llvm::find_if(tree.leaves,
                              [&](Tree::Leaf leaf) { return leaf.count > 0 && !fn.isConstant(leaf.value); });
  bool startsWithConstant = first == tree.leaves.end();
  if (!startsWithConstant)
    std::rotate(tree.leaves.begin(), first, first + 1);

  Value constant, total;
  for (Tree::Leaf leaf : tree.leaves)
    if (fn.isConstant(leaf.value))
      constant = join(constant, leaf);
  if (startsWithConstant)
    total = std::exchange(constant, {});
  for (Tree::Leaf leaf : tree.leaves)
    if (!fn.isConstant(leaf.value))
      total = join(total, leaf);
  if (constant)
    total = join(total, {constant});
  fn.replaceAllUses(root, total ? total : fn.zero(fn.type(root)));
  eraseIfDead(fn, root);
}

} // namespace

void reassociate(Function &fn, Context &context) {
  unsigned candidates = 0;
  for (Op op : {Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor, Op::FAdd, Op::FMul})
    candidates += fn.count(op);
  if (candidates < 2)
    return;

  SmallVector<Value, 8> chosen;
  llvm::SmallDenseMap<uint64_t, Value, 8> firstWithLeaves;
  for (Value v : IdRange<Value>{fn.valueLimit()}) {
    Op family = familyOf(fn, v);
    if (family == Op::None || isInner(fn, v, family) ||
        llvm::none_of(fn.operands(v), [&](Value operand) { return isInner(fn, operand, family); }))
      continue;
    Tree tree(fn, v);
    auto [entry, isNew] = firstWithLeaves.try_emplace(tree.hash(), tree.shrinks ? Value() : v);
    if (Value first = isNew ? Value() : std::exchange(entry->second, {}))
      chosen.push_back(first);
    if (tree.shrinks || !isNew)
      chosen.push_back(v);
  }
  for (Value root : chosen) {
    if (fn.isInstruction(root)) {
      rebuild(fn, root);
      context.count("reassociate.trees");
    }
  }
}

} // namespace hone
