// The dominator tree is computed once. The walk only removes edges, so what the tree says stays true.
#include "transform/gvn/walk.h"

#include "ir/address.h"
#include "ir/effects.h"
#include "simplify/reinterpret.h"
#include "transform/combine/combine.h"
#include "transform/gvn/expression_table.h"
#include "transform/gvn/fact_rules.h"
#include "transform/gvn/recent_accesses.h"
#include "transform/utils/edges.h"
#include "transform/utils/replace.h"

namespace hone {

namespace {

/// The most visits for one instruction and for all that its rewrites make, besides a few for each operand.
constexpr unsigned MaxVisits = 64;
/// How many levels of users are tried again when an instruction has changed.
constexpr uint8_t RuleDepth = 3;
/// How many uses the folding of loop phis may move.
constexpr unsigned MovesPerInstruction = 8;

struct Tables {
  Predicates facts;
  ExpressionTable expressions;
  RecentAccesses memory;
  SideTable<Block, unsigned> factsAtEnd;
  /// For a value that rules look through: for how many more levels of users it may bring something new.
  SideTable<Value, uint8_t> novelty;
};

class Walker {
public:
  Walker(Function &fn, Context &context, WalkOptions options)
      : fn(fn), context(context), options(options), tree(dominators(fn, context)),
        tables(context.scratch<Tables>()), facts(tables.facts) {}

  void run() {
    facts.reset(fn);
    tables.novelty.reset(fn.valueLimit());
    tables.factsAtEnd.reset(fn.blockLimit());
    tables.factsAtEnd[Block()] = facts.mark();
    if (options.number) {
      tables.expressions.reset(fn);
      tables.memory.reset(fn, tree, context);
    }
    ArrayRef<Block> order = tree.preorder();
    for (unsigned index = 0; index < order.size();) {
      if (Block b = order[index]; b == fn.entry() || isEntered(b)) {
        visitBlock(b);
        ++index;
      } else {
        for (; index < tree.subtreeEnd(b); ++index)
          fn.eraseBlock(order[index]);
      }
    }
    fn.removeUnreachableBlocks();
    revisitLoopPhis();
  }

private:
  bool comesFromOutside(Edge e) const { return !tree.dominates(fn.target(e), fn.source(e)); }
  bool isEntered(Block b) const {
    return llvm::any_of(fn.incoming(b), [&](Edge e) { return comesFromOutside(e); });
  }

  void visitBlock(Block b) {
    block = b;
    facts.rewind(tables.factsAtEnd[tree.parent(b)]);
    Edge wayIn;
    unsigned waysIn = 0;
    for (Edge e : fn.incoming(b)) {
      if (comesFromOutside(e)) {
        wayIn = e;
        ++waysIn;
      }
    }
    if (waysIn == 1 && options.predicates)
      facts.assumeEdge(wayIn);
    isJoin = waysIn > 1 && waysIn == fn.incoming(b).size();
    if (waysIn != fn.incoming(b).size() && fn.firstPhi(b))
      loopHeaders.push_back(b);
    if (options.number)
      tables.memory.enter(b);

    settleAll(fn.firstPhi(b));
    settleAll(fn.first(b));

    if (options.branches && fn.outgoing(b).size() > 1 - fn.is(fn.terminator(b), Op::IndirectBr)) {
      if (!foldTerminator(fn, b) && options.predicates && fn.is(fn.terminator(b), Op::Switch))
        removeExcludedCases(fn, b, facts);
    }
    if (options.predicates)
      decidePhiOperands(b);
    tables.factsAtEnd[b] = facts.mark();
    if (options.number)
      tables.memory.leave(b);
  }

  /// A condition that flows into a phi is known on the edges of its own branch.
  void decidePhiOperands(Block b) {
    if (!fn.is(fn.terminator(b), Op::Branch))
      return;
    Value condition = fn.operand(fn.terminator(b), 0);
    if (fn.hasOneUse(condition) || fn.isConstant(condition))
      return;
    for (Edge e : fn.outgoing(b))
      for (Value phi : fn.phis(fn.target(e)))
        if (fn.incomingValue(phi, e) == condition && !simplifyPhi(fn, phi))
          fn.setIncomingValue(phi, e, fn.constBool(fn.outgoingIndex(e) == 0));
  }

  void settleAll(Value first) {
    // Dead code is erased as it arises, and round a loop that may be the next instruction. Its link stays.
    for (Value inst = first; inst;)
      settle(std::exchange(inst, fn.next(inst)));
  }

  /// Visits an instruction, and what its rewrites make in this block, operands first.
  void settle(Value root) {
    bool amongPhis = fn.is(root, Op::Phi);
    unsigned visitsLeft = MaxVisits + 4 * fn.operandCount(root);
    for (Value inst = root; inst; inst = pending.empty() ? Value() : pending.pop_back_val()) {
      if (fn.block(inst) != block || fn.is(inst, Op::Phi) != amongPhis)
        continue;
      if (isDead(fn, inst)) {
        erase(inst);
        continue;
      }
      uint32_t firstNew = fn.valueLimit();
      Value better = visitsLeft != 0 ? improve(inst) : Value();
      if (!better) {
        finish(inst);
        continue;
      }
      --visitsLeft;
      if (better == inst) {
        fn.setSettled(inst, false);
        pending.push_back(inst);
      }
      enqueueMadeFor(inst, firstNew);
      if (better != inst)
        replace(inst, better);
    }
  }

  /// The facts and the leaders are those of the place of `inst`, so what a rule has put elsewhere in the body
  /// is not visited with it.
  void enqueueMadeFor(Value inst, uint32_t firstNew) {
    if (fn.is(inst, Op::Phi))
      for (uint32_t made = fn.valueLimit(); made-- > firstNew;)
        pending.emplace_back(made);
    else
      for (Value made = fn.previous(inst); made.index >= firstNew; made = fn.previous(made))
        pending.push_back(made);
  }

  /// None, `inst` if it was edited in place, or a replacement.
  Value improve(Value inst) {
    Op op = fn.op(inst);
    if (options.predicates && op != Op::Phi && !isLifetimeMarker(op))
      substituteOperands(inst);
    bool triesRules = noteNovelty(inst);
    if (op == Op::Phi) {
      if (Value only = simplifyPhi(fn, inst); only && wasVisited(only))
        return only;
    } else if (Value simpler = isPure(op) ? simplifyPure(inst, triesRules) : simplifyAccess(inst)) {
      return simpler;
    }
    if (!options.combine || !triesRules)
      return {};
    fn.setSettled(inst);
    return combine(fn, inst);
  }

  /// Returns whether the rules may find something that they did not in an earlier walk.
  bool noteNovelty(Value inst) {
    uint8_t novelty = RuleDepth + 1;
    if (fn.isSettled(inst)) {
      novelty = 0;
      for (Value operand : fn.operands(inst))
        novelty = std::max(novelty, tables.novelty.get(operand));
    }
    if (novelty != 0 && (isPure(fn.op(inst)) || fn.is(inst, Op::Phi)))
      tables.novelty[inst] = novelty - 1;
    return novelty != 0 || fn.is(inst, Op::Phi);
  }

  /// In a cycle that is cut off but not yet erased, a phi's only operand may be computed from the phi.
  bool wasVisited(Value v) const {
    return !fn.block(v) || tree.preorderIndex(fn.block(v)) < tree.preorderIndex(block);
  }

  void substituteOperands(Value inst) {
    for (unsigned index = 0; index < fn.operandCount(inst); ++index) {
      Value operand = fn.operand(inst, index);
      if (Value equal = facts.equalTo(operand);
          equal && canSubstituteEqual(fn, operand, equal, {inst, index}))
        fn.setOperand(inst, index, equal);
      else if (Value known = fn.is(operand, Op::Select) ? facts.equalTo(fn.operand(operand, 0)) : Value();
               fn.is(known, Op::Int)) {
        fn.setOperand(inst, index, fn.operand(operand, fn.isOne(known) ? 1 : 2));
        eraseIfDead(fn, operand);
      }
    }
  }

  Value simplifyInPlace(Value inst) {
    oldOperands.clear();
    for (Value operand : fn.operands(inst))
      oldOperands.push_back(operand);
    return simplify(fn, fn.operation(inst), oldOperands);
  }

  Value simplifyPure(Value inst, bool triesRules) {
    if (Value simpler = triesRules ? simplifyInPlace(inst) : Value())
      return simpler;
    Operation operation = fn.operation(inst);
    if (options.predicates && (operation.op == Op::ICmp || operation.op == Op::FCmp) &&
        operation.type.isBoolean()) {
      Value a = fn.operand(inst, 0), b = fn.operand(inst, 1);
      std::optional<bool> result = facts.decide(operation, a, b);
      if (!result && isJoin)
        result = facts.decideAtJoin(operation, a, b, block, tree);
      return result ? fn.constBool(*result) : Value();
    }
    return options.predicates ? rewriteByFacts(fn, inst, facts) : Value();
  }

  Value simplifyAccess(Value inst) {
    if (!fn.is(inst, Op::Load) || fn.access(inst).isVolatile)
      return {};
    if (Value constant =
            fn.access(inst).isAtomic() ? Value() : foldConstantLoad(fn, fn.type(inst), fn.operand(inst, 0)))
      return constant;
    Value earlier = options.number && fn.access(inst).isSimple() ? tables.memory.source(inst) : Value();
    if (!earlier)
      return {};
    context.count("walk.loads-forwarded");
    if (fn.is(earlier, Op::Load))
      weakenToMatch(fn, earlier, inst);
    Builder builder(fn, inst);
    return reinterpret(builder, accessedValue(fn, earlier), fn.type(inst));
  }

  /// Looks up an instruction that no rule changes any more, and notes what follows from it.
  void finish(Value inst) {
    Op op = fn.op(inst);
    bool isValue = isPure(op) || op == Op::Phi;
    Effects does = options.number && !isValue ? effects(fn, inst) : Effects();
    if (options.number && (isValue || isPureCall(inst, does))) {
      if (Value leader = lookUp(inst)) {
        context.count("walk.values-reused");
        weakenToMatch(fn, leader, inst);
        fn.replaceAllUses(inst, leader);
        erase(inst);
      }
      return;
    }
    if (isValue)
      return;
    if (op == Op::Assume) {
      if (fn.isOne(fn.operand(inst, 0)))
        return erase(inst);
      if (options.predicates)
        facts.assume(fn.operand(inst, 0), true);
    }
    bool isSimpleAccess = (op == Op::Load || op == Op::Store) && fn.access(inst).isSimple();
    if (isSimpleAccess && options.predicates)
      noteDereference(fn.operand(inst, 0));
    if (!options.number)
      return;
    if (isSimpleAccess && op == Op::Store && tables.memory.changesNothing(inst))
      return erase(inst);
    tables.memory.record(inst, does);
  }

  bool isPureCall(Value inst, Effects does) const {
    return fn.is(inst, Op::Call) && !fn.type(inst).isVoid() && !does.reads &&
           isRepeatableCall(fn, inst, does);
  }

  /// An equal value that dominates `inst`. Without one, `inst` becomes the leader.
  Value lookUp(Value inst) {
    ExpressionTable &table = tables.expressions;
    auto home = [&](Value v) { return fn.is(v, Op::Phi) ? fn.block(v).index : 0; };
    ExpressionId id = table.intern(fn.operation(inst), fn.operands(inst), home(inst));
    // A rule may have changed the leader since it was entered.
    if (Value leader = table[id]; leader != inst && fn.isInstruction(leader) &&
                                  tree.dominates(fn.block(leader), block) &&
                                  table.find(fn.operation(leader), fn.operands(leader), home(leader)) == id)
      return leader;
    table[id] = inst;
    return {};
  }

  void noteDereference(Value pointer) {
    while (fn.is(pointer, Op::PtrAdd) && fn.flags(pointer).has(Flag::InBounds) &&
           fn.isConstant(fn.operand(pointer, 1)))
      pointer = fn.operand(pointer, 0);
    if (fn.useCount(pointer) > 1 && !fn.isConstant(pointer) && !fn.is(pointer, Op::Alloca) &&
        !facts.knowsAbout(pointer) && nullIsInvalid(fn, fn.type(pointer)))
      facts.assumeNonNull(pointer);
  }

  void replace(Value inst, Value better) {
    context.count("walk.instructions-replaced");
    if (fn.isUsed(inst) || fn.type(inst) == fn.type(better))
      fn.replaceAllUses(inst, better);
    erase(inst);
  }

  /// Erases an unused instruction and all that only it kept alive.
  void erase(Value inst) {
    for (Value dead = inst; dead;) {
      llvm::append_range(orphans, fn.operands(dead));
      fn.erase(dead);
      for (dead = {}; !dead && !orphans.empty();)
        if (Value orphan = orphans.pop_back_val(); isDead(fn, orphan))
          dead = orphan;
    }
  }

  /// Whether the phi and a short chain of pure instructions use only each other.
  bool feedsOnlyItself(Value phi) const {
    constexpr unsigned MaxCycle = 8;
    Value at = phi;
    for (unsigned steps = 0; steps < MaxCycle && fn.hasOneUse(at); ++steps) {
      at = fn.firstUser(at);
      if (at == phi)
        return true;
      if (!isPure(fn.op(at)) && !fn.is(at, Op::Phi))
        break;
    }
    return false;
  }

  /// A header's phis were visited before the values that come round the loop. What they fold to is passed on
  /// by `simplify` alone.
  void revisitLoopPhis() {
    for (Block header : loopHeaders)
      for (Value phi : fn.phis(header))
        pending.push_back(phi);
    // Along a chain of phis the same uses would move again and again. GVN settles such a chain at once.
    int64_t movesLeft = int64_t{MovesPerInstruction} * fn.instructionCount();
    while (!pending.empty()) {
      Value inst = pending.pop_back_val(), simpler;
      if (movesLeft < 0 && fn.useCount(inst) > MovesPerInstruction)
        continue;
      if (fn.is(inst, Op::Phi)) {
        simpler =
            !fn.isUsed(inst) || feedsOnlyItself(inst) ? fn.poison(fn.type(inst)) : simplifyPhi(fn, inst);
      } else if (isPure(fn.op(inst))) {
        simpler = simplifyInPlace(inst);
      }
      if (!simpler || simpler == inst)
        continue;
      movesLeft -= fn.useCount(inst);
      for (Use use : fn.uses(inst))
        pending.push_back(use.user);
      replace(inst, simpler);
    }
  }

  Function &fn;
  Context &context;
  WalkOptions options;
  const Dominators &tree;
  Tables &tables;
  Predicates &facts;

  Block block;
  bool isJoin = false;
  SmallVector<Value, 16> pending, orphans, oldOperands;
  SmallVector<Block, 8> loopHeaders;
};

} // namespace

void walk(Function &fn, Context &context, WalkOptions options) { Walker(fn, context, options).run(); }

} // namespace hone
