#include "transform/vector/slp.h"

#include "ir/effects.h"
#include "simplify/term.h"
#include "transform/utils/accesses.h"
#include "transform/utils/replace.h"
#include "transform/vector/lanes.h"
#include "transform/vector/slp_tree.h"

#include "llvm/Support/FormatVariadic.h"

namespace hone {

namespace {

/// The most stores that are compared with each other, and the most terms of one sum.
constexpr unsigned StoreWindow = 64, MaxTerms = 64;
constexpr unsigned MinTerms = 4;
/// What a tree must save. The tables are rough, and vectors lengthen chains of dependent instructions.
constexpr int MinGain = 2;
/// A chain of stores whose trees fail so often in a row is given up at that length.
constexpr unsigned MaxFailures = 4;

class BlockVectorizer {
public:
  BlockVectorizer(Function &fn, Context &context, const Costs &costs, const SlpOptions &options)
      : fn(fn), context(context), costs(costs), options(options), aliases(fn, context) {}

  void run(Block b) {
    stores.clear();
    totals.clear();
    for (Value inst : fn.body(b)) {
      Op op = fn.op(inst);
      if (op == Op::Store && fn.access(inst).isSimple() && isStorableLaneType(fn.type(fn.operand(inst, 1))))
        stores.push_back(inst);
      else if (isCommutative(op) && isLongChain({fn, inst}))
        totals.push_back(inst);
    }
    for (size_t first = 0; first + 1 < stores.size(); first += StoreWindow) {
      ArrayRef<Value> window = ArrayRef(stores).drop_front(first).take_front(StoreWindow);
      uint32_t version = fn.version();
      vectorizeStores(window);
      // The stores that have moved may have been in the way of others.
      if (fn.version() != version)
        vectorizeStores(window);
    }
    for (Value total : totals)
      while (fn.isInstruction(total) && isLongChain({fn, total}) && vectorizeChain(total)) {
      }
  }

private:
  unsigned mostLanes(Type element) const { return costs.registerBits() / fn.types().bitSize(element); }

  bool isWorthIt(int gain, StringRef name, Value at, unsigned lanes) {
    if (gain < MinGain && !options.force)
      return false;
    context.remark(Remark::Kind::Passed, "slp-vectorizer", name, fn, at, [&] {
      return llvm::formatv("vectorized {0} lanes, saving a cost of {1}", lanes, gain).str();
    });
    context.count("slp-vectorizer.trees");
    return true;
  }

  //===--- Stores ---===//

  struct Target {
    Value store;
    Type type;
    unsigned family; ///< Equal for the stores of one type to parallel addresses.
    LinearAddress address;
  };

  void vectorizeStores(ArrayRef<Value> window) {
    targets.clear();
    bool anyRelated = false;
    for (Value store : window) {
      if (!fn.is(store, Op::Store))
        continue;
      Target target = {store, fn.type(fn.operand(store, 1)), 0, LinearAddress::of(fn, fn.operand(store, 0))};
      for (const Target &other : targets) {
        if (other.type == target.type && other.address.isParallelTo(target.address))
          break;
        ++target.family;
      }
      anyRelated |= target.family != targets.size();
      targets.push_back(target);
    }
    if (!anyRelated)
      return;
    SmallVector<const Target *, 16> sorted(llvm::make_pointer_range(targets));
    llvm::sort(sorted, [](const Target *a, const Target *b) {
      return std::tie(a->family, a->address.offset, a) < std::tie(b->family, b->address.offset, b);
    });
    SmallVector<Value, 16> chain;
    for (auto [index, target] : llvm::enumerate(sorted)) {
      chain.push_back(target->store);
      const Target *next = index + 1 < sorted.size() ? sorted[index + 1] : nullptr;
      if (next && next->family == target->family &&
          next->address.distanceFrom(target->address) == static_cast<int64_t>(fn.types().size(target->type)))
        continue;
      vectorizeRun(chain, target->type);
      chain.clear();
    }
  }

  /// Tries the longest vectors first, on stores to successive addresses.
  void vectorizeRun(ArrayRef<Value> chain, Type element) {
    for (unsigned lanes = std::min<unsigned>(llvm::bit_floor(chain.size()), mostLanes(element)); lanes >= 2;
         lanes /= 2) {
      unsigned failures = 0;
      for (size_t first = 0; first + lanes <= chain.size() && failures < MaxFailures; ++first) {
        ArrayRef<Value> slice = chain.slice(first, lanes);
        if (llvm::all_of(slice, [&](Value store) { return fn.is(store, Op::Store); }))
          failures = mergeStores(slice) ? 0 : failures + 1;
      }
    }
  }

  /// Whether all the stores can wait until the last.
  bool canSink(ArrayRef<Value> slice, Value last) {
    SmallVector<std::pair<Value, Footprint>, 8> waiting;
    for (Value store : slice)
      waiting.emplace_back(store, aliases().footprint(locationOf(fn, store)));
    unsigned distance = 0;
    for (Value at = last; !waiting.empty(); at = fn.previous(at)) {
      if (++distance > MaxSinkDistance)
        return false;
      if (llvm::is_contained(slice, at))
        llvm::erase_if(waiting, [&](const auto &store) { return store.first == at; });
      else if (!isPure(fn.op(at)) &&
               (!effects(fn, at).alwaysContinues() || llvm::any_of(waiting, [&](const auto &store) {
                 return aliases().mayWrite(at, forReordering(store.second)) ||
                        aliases().mayRead(at, store.second);
               })))
        return false;
    }
    return true;
  }

  /// A first look, which spares most stores the cost of a tree. The back end merges constants by itself.
  bool isPromising(ArrayRef<Value> values) const {
    Op op = fn.op(values[0]);
    if (options.force || (llvm::all_equal(values) && !isConstant(op)))
      return true;
    // Two integers that merge are mostly a tag and its payload, or a pointer's length.
    if (op == Op::Phi && values.size() == 2 && !fn.type(values[0]).isFloatOrVector())
      return false;
    return isInstruction(op) && !isCall(op) && llvm::all_of(values, [&](Value v) {
             return fn.is(v, op) || (isBinary(op) && isBinary(fn.op(v)));
           });
  }

  bool mergeStores(ArrayRef<Value> slice) {
    SmallVector<Value, 16> values;
    for (Value store : slice)
      values.push_back(fn.operand(store, 1));
    if (!isPromising(values))
      return false;
    Value last = lastOf(fn, slice);
    if (!canSink(slice, last))
      return false;
    SlpTree tree(fn, costs, aliases(), loops(fn, context), values, slice, last);
    int gain = tree.gain() +
               static_cast<int>(slice.size() - costs.access(Type::vector(fn.type(values[0]), slice.size())));
    if (!isWorthIt(gain, "StoresVectorized", last, slice.size()))
      return false;
    Value vector = tree.emit();
    Builder(fn, last).store(fn.operand(slice[0], 0), vector, mergedAccess(fn, slice[0], slice));
    for (Value store : slice) {
      Value address = fn.operand(store, 0);
      fn.erase(store);
      eraseIfDead(fn, address);
    }
    tree.eraseScalars();
    // What now goes through a vector has escaped.
    if (fn.type(vector).isPointerOrVector())
      aliases().forgetObjects();
    return true;
  }

  //===--- Sums, and other chains of one associative operation ---===//

  /// Whether `v` is a partial result of `total`'s chain, given that a member of that uses it.
  bool continues(Term total, Term v) const {
    return v.is(total.op()) && v.once() && fn.block(v) == fn.block(total) && v.has(flagsToRegroup(v.op()));
  }

  /// Whether `total` ends a chain with at least `MinTerms` terms.
  bool isLongChain(Term total) const {
    if (!isCommutative(total.op()) || (!total[0].is(total.op()) && !total[1].is(total.op())))
      return false;
    if (reductionBy(total.op()) == Op::None || !isStorableLaneType(total.type()) ||
        !total.has(flagsToRegroup(total.op())))
      return false;
    if (Term user(fn, fn.firstUser(total));
        user.is(total.op()) && continues(user, total) && user.has(flagsToRegroup(total.op())))
      return false;
    auto linksBelow = [&](Term link) { return continues(total, link[0]) + continues(total, link[1]); };
    return linksBelow(total) == 2 ||
           (linksBelow(total) == 1 && linksBelow(total[!continues(total, total[0])]) != 0);
  }

  /// Replaces some terms by the reduction of a vector. `total` becomes the end of the shorter chain.
  bool vectorizeChain(Value &total) {
    Term root(fn, total);
    Op op = root.op();
    Flags flags = FastMathFlags;
    SmallVector<Value, 16> links = {total}, terms;
    for (size_t at = 0; at < links.size(); ++at) {
      flags &= fn.flags(links[at]);
      for (Value operand : fn.operands(links[at]))
        (links.size() + 1 < MaxTerms && continues(root, {fn, operand}) ? links : terms).push_back(operand);
    }
    // Like terms come together, in the order in which they are computed. Those from elsewhere come last.
    auto isLocal = [&](Value v) {
      return fn.block(v) == fn.block(total) && (fn.is(v, Op::Load) || hasVectorForm(fn, v));
    };
    SmallVector<Value, 16> foreign(llvm::make_filter_range(terms, std::not_fn(isLocal)));
    Value *others = llvm::remove_if(terms, std::not_fn(isLocal));
    llvm::copy(foreign, others);
    std::sort(terms.begin(), others, [&](Value a, Value b) {
      return fn.op(a) != fn.op(b) ? fn.op(a) < fn.op(b) : fn.comesBefore(a, b);
    });
    for (Value *first = terms.begin(), *end = first; first != others; first = end) {
      end = std::find_if(first, others, [&](Value v) { return fn.op(v) != fn.op(*first); });
      // The back end makes one load of bytes that are shifted and joined.
      if (op != Op::Mul && fn.is(*first, Op::Shl) && fn.is(fn.operand(*first, 0), Op::ZExt))
        continue;
      for (unsigned lanes =
               std::min<unsigned>(llvm::bit_floor<size_t>(end - first), 4 * mostLanes(root.type()));
           lanes >= MinTerms; lanes /= 2) {
        ArrayRef<Value> chosen(first, lanes);
        SmallVector<Value, 16> rest(terms.begin(), first);
        rest.append(first + lanes, terms.end());
        SlpTree tree(fn, costs, aliases(), loops(fn, context), chosen, links, total, rest);
        int gain = tree.gain() + static_cast<int>((lanes - 1) * costs.ofScalar(total) -
                                                  costs.reduce(op, Type::vector(root.type(), lanes)));
        if (!tree.computesAnything() || !isWorthIt(gain, "VectorizedHorizontalReduction", total, lanes))
          continue;
        Builder builder(fn, total);
        Value result = reduceLanes(builder, op, tree.emit(), flags);
        for (Value term : rest)
          result = builder.binary(op, result, term, flags);
        fn.replaceAllUses(total, result);
        eraseIfDead(fn, total);
        tree.eraseScalars();
        total = result;
        return true;
      }
    }
    return false;
  }

  Function &fn;
  Context &context;
  const Costs &costs;
  const SlpOptions &options;
  LazyAliases aliases;
  SmallVector<Value, 16> stores, totals;
  SmallVector<Target, 8> targets;
};

} // namespace

void vectorizeBlocks(Function &fn, Context &context, const SlpOptions &options) {
  Costs costs(fn);
  if (options.force ? !costs.allowsVectors() : !costs.favoursVectors())
    return;
  BlockVectorizer vectorizer(fn, context, costs, options);
  for (Block b : fn.blocks())
    vectorizer.run(b);
}

} // namespace hone
