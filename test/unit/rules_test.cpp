// Checks `simplify` and `combine` against the reference evaluator, on every input of random small
// expressions. HONE_RULE_ROUNDS sets how often each shape is tried.
#include "analysis/verifier.h"
#include "evaluator.h"
#include "expressions.h"
#include "ir/printer.h"
#include "simplify/compare.h"
#include "transform/combine/combine.h"
#include "transform/utils/replace.h"

#include <gtest/gtest.h>

namespace hone::test {
namespace {

/// What the rules look for. A new rule gets a shape here unless one covers it.
// clang-format off
constexpr const char *Shapes[] = {
    "?", "i1 ?", "(bin ? ?)", "(icmp ? ?)", "(icmp ? A)", "(and|or ? A)", "(select ? ? ?)", "(trunc ?)", "(ext ?)",
    "(freeze ?)", "(bin A B)", "(icmp A B)", "(ext|ctpop A)", "(abs|ctlz|cttz A B)", "(trunc A)", "(fshl|fshr A B C)", "(scmp|ucmp A B)",
    "(value (check A B))", "(flag (check A B))", "(bin x A)", "(bin x x)", "(bin A x)", "i1 (bin x y)",
    // Arithmetic.
    "(bin (bin x A) B)", "(bin (bin x y) y)", "(bin x (bin x y))", "(add|sub (add|or|sub|xor x A) B)",
    "(sub A (add|sub|xor x B))", "(add|sub|mul (sub A x) B)", "(sub A (sub B x))", "(add|sub|mul x (sub 0 y))",
    "(sub 0 (sub|mul x y))", "(sub 0 (ext (icmp x y)))", "(add|bit x (xor x -1))", "(add (ext (add x A)) B)",
    "(add|sub (add|sub x y) (add|sub y z))", "(sub (add|sub x y) (add|sub x z))", "(sub (sub x y) (sub z y))",
    "(add|sub (add x A) (add y B))", "(sub (add x A) (add x B))", "(add|sub (mul|shl x A) (mul|shl x B))",
    "(add|sub (mul|shl x A) x)", "(add|sub|bit (mul|bit|shift x z) (mul|bit|shift y z))", "(sub x (and x A))",
    "(sub x (mul (udiv|sdiv x y) y))", "(add|sub|mul (ext x) (ext y))", "(add|sub|mul|shl (ext|ctpop x) A)",
    "(mul x (zext (icmp y A)))", "(mul|udiv x (shl 1 y))", "(mul|div (mul|shift|div x A) B)",
    "(mul (udiv|sdiv x A) B)", "(udiv|sdiv (udiv|sdiv|mul x A) B)", "(add|sub|bit (shl x z) (shl y z))",
    "(bit (lshr x A) (lshr y A))", "(mul (udiv|sdiv x y) y)", "(div (mul|div x y) y)", "(div|minmax (ext x) (ext y))", "(div|minmax (ext x) A)",
    "(minmax (minmax x A) B)", "(minmax (minmax x y) x)", "(value (check ? ?))", "(flag (check ? ?))",
    "(flag (check x A))", "(flag (check x x))", "(value (check (ext x) (ext y)))", "(abs (sub 0 x) A)", "(abs (abs ? A) B)",
    "(ctlz|cttz (bin x B) A)", "(fshl|fshr x y (and z A))", "(fshl|fshr x y A)", "(scmp|ucmp x x)",
    // Bits.
    "(bit (bit x A) (bit x B))", "(bit (bit x y) (bit x y))", "(xor (or x y) (and x y))", "(bit (bit x A) y)", "(bit (bit (xor x -1) y) x)",
    "(bit (bit x y) (xor x -1))", "(bit (xor x -1) (xor y -1))", "(xor (add|sub A x) -1)", "(bit (ext x) (ext y))", "(bit (ext x) A)",
    "(and (sext (icmp x A)) y)", "(and|or|shift (bin (bin x A) y) B)", "(and|or|shift (bin (bin x A) C) B)",
    "(and|lshr (or|add (shl x A) (zext y)) B)", "(shift (shift x A) B)", "(shift (shift x y) y)", "(shift (ext x) A)",
    "(ashr (shl (zext x) A) A)", "(shift (sext (icmp x y)) A)", "(shift (bit (shift x A) B) C)", "(shift (mul x A) B)", "(and (shift (shl x A) A) B)",
    "(or|add|xor (shl x A) (lshr y B))", "(or|add|xor (shl x z) (lshr y (sub W z)))", "(or (lshr x z) (shl y (sub W z)))",
    "(or|add (shl x (and y 3)) (lshr x (and (sub 0 y) 3)))", "(or (lshr x y) (shl x (and (sub W y) 3)))",
    // Casts.
    "(ext (ext ?))", "(ext (trunc ?))", "i1 (trunc (trunc|ext x))", "(trunc (ext ?))", "(zext (and (trunc x) A))",
    "(trunc (bin (ext x) (ext y)))", "(trunc (bin (ext x) y))", "(trunc (bin (bin (ext x) A) (ext y)))",
    "(trunc (select z (ext x) A))", "(trunc (bin (bin x A) y))", "(trunc (shift (ext x) A))",
    // Comparisons.
    "(icmp x A)", "(icmp (bin x A) B)", "(icmp (add x A) B)", "(icmp (mul|shl x A) B)", "(icmp (udiv|sdiv|lshr|ashr x A) B)",
    "(icmp (minmax x A) B)", "(eq|ne (and|srem x A) B)", "(eq|ne (and (lshr x A) B) C)", "(icmp (bin x y) 0)",
    "(icmp (sub x y) A)", "(icmp (sub A x) B)", "(icmp (ext x) A)", "(icmp (trunc x) A)", "(icmp (ext x) (ext y))",
    "(icmp (ext (icmp x y)) A)", "(icmp (trunc x) (trunc y))", "(icmp (scmp|ucmp x y) A)",
    "(icmp (select z (scmp|ucmp x y) B) A)", "(icmp (abs x A) B)",
    "(icmp (ctpop x) A)", "(icmp (bin x y) x)", "(icmp (add|xor x A) x)", "(icmp (add x A) y)",
    "(icmp (add|xor|sub x z) (add|xor|sub y z))", "(icmp (sub z x) (sub z y))", "(icmp (mul|shl x A) (mul|shl y A))",
    "(icmp (lshr|ashr x A) (lshr|ashr y A))", "(icmp (udiv|sdiv x A) (udiv|sdiv y A))", "(icmp (xor x -1) (xor y -1))",
    "(icmp (select z A B) C)", "(icmp (select z A x) B)", "(bin (select z A B) C)", "(bin C (select z A x))",
    // Logic.
    "i1 (bit (icmp x y) (icmp x y))", "i1 (bit (icmp x y) (icmp y x))", "i1 (and|or (icmp x A) (icmp x B))",
    "i1 (and|or (icmp (add x C) A) (icmp x B))", "i1 (and|or (icmp x A) (icmp y A))", "i1 (and|or (eq|ne x 0) (eq|ne y 0))",
    "i1 (or (ult (add x A) B) (ult (add x C) B))", "i1 (and (ugt (add x A) B) (ugt (add x C) B))",
    "i1 (and|or (eq|ne (and x A) 0) (eq|ne (and x B) C))", "i1 (and (sgt x -1) (icmp x (lshr y A)))",
    "i1 (or (slt x 0) (icmp x (lshr y A)))", "i1 (select (icmp x A) (icmp (add x C) B) 0)", "i1 (select (icmp x A) 1 (icmp x B))",
    "i1 (select (icmp x y) (icmp y x) A)", "i1 (select (icmp x A) (icmp (bin x C) B) A)", "i1 (select ? A ?)", "i1 (select x x y)",
    "i1 (xor (and|or (icmp x A) (icmp y B)) -1)", "i1 (xor (select (icmp x A) (icmp y B) C) -1)", "i1 (xor (select (icmp x A) 1 (icmp y B)) -1)",
    // Selects.
    "(select ? A B)", "(select (icmp x y) x y)", "(select (icmp x A) x B)", "(select (icmp x A) (sub 0 x) x)",
    "(select (icmp x y) (sub x y) 0)", "(select (icmp x A) (add x B) 0)", "(select (icmp (add x y) x) -1 (add x y))",
    "(select (eq|ne x A) B (bin x C))", "(select (eq x 0) W (ctlz|cttz x A))", "(select z (bin x A) x)",
    "(select z (add|shl x A) (add|shl y A))", "(select z (sub A x) (sub A y))", "(select z (ext x) (ext y))",
    "(select (icmp x A) (select (icmp x B) y C) x)", "(select (flag (check x y)) A (value (check x y)))",
    "(select (icmp x y) -1 (zext (icmp x y)))", "(select (eq x y) 0 (select (icmp x y) -1 1))",
    "(select (slt|ult x y) -1 (zext (ne|sgt|ugt x y)))", "(sub (zext (sgt|ugt x y)) (zext (slt|ult x y)))",
    // Addresses.
    "(ptradd (ptradd x A) B)", "(ptradd (ptradd x A) y)", "(ptradd (ptradd x A) (zext y))", "(ptradd x (bin y A))",
    "(ptradd x (mul|shl|ashr|sdiv|lshr y A))", "(ptradd x (add (zext y) A))", "(ptradd x (add y A))", "(ptradd A B)",
    "(ptradd x (sub (ptrtoint (ptradd x y)) (ptrtoint x)))", "(select z (ptrtoint (ptradd 0 x)) y)",
    "(ptrtoint (ptradd (inttoptr x) y))", "(sub (ptrtoint (ptradd x y)) (ptrtoint (ptradd x z)))",
    "(sub (ptrtoint (ptradd x ?)) (ptrtoint x))", "(sub (ptrtoint (ptradd x A)) (ptrtoint (ptradd x ?)))",
    "(icmp (ptradd x y) (ptradd x z))", "(icmp (ptradd x y) (ptradd x A))", "(icmp (ptradd x A) (ptradd x B))",
    "(icmp (ptradd x ?) x)", "(icmp (ptradd x ?) 0)", "(icmp (ptradd x z) (ptradd y z))", "(icmp (inttoptr ?) A)",
    "(icmp (inttoptr (ptrtoint x)) y)", "(icmp (ptrtoint x) (ptrtoint y))", "(icmp (ptrtoint x) 0)",
};
// clang-format on

std::string textOf(const Function &fn) {
  std::string text;
  llvm::raw_string_ostream out(text);
  print(fn, out);
  return text;
}

enum class Rules : uint8_t { Optimistic, Trusting, Combining };

/// Applies the first rule that fits, in the order of the instructions.
bool rewriteOnce(Function &fn, Rules rules) {
  for (Value inst : fn.body(fn.entry())) {
    if (!isPure(fn.op(inst)))
      continue;
    SmallVector<Value> operands(fn.operands(inst));
    uint32_t version = fn.version(), firstNew = fn.valueLimit();
    Value better = simplify(fn, fn.operation(inst), operands,
                            rules == Rules::Optimistic ? Trust::Optimistic : Trust::Full);
    if (!better && rules == Rules::Combining)
      better = combine(fn, inst);
    if (!better) {
      EXPECT_EQ(fn.version(), version) << "a rule gave up half-way:\n" << textOf(fn);
      continue;
    }
    if (better != inst)
      fn.replaceAndErase(inst, better);
    for (uint32_t made = firstNew; made < fn.valueLimit(); ++made)
      operands.emplace_back(made);
    for (Value operand : operands)
      eraseIfDead(fn, operand);
    return true;
  }
  return false;
}

/// What goes wrong when the function is rewritten to the end; empty if nothing does.
std::string faultOf(Function &fn, Rules rules) {
  constexpr unsigned MaxRewrites = 50;
  // What is found under optimistic assumptions must hold without the flags too.
  bool ignoreFlags = rules == Rules::Optimistic;
  Program source(fn, ignoreFlags);
  unsigned size = fn.instructionCount(), rewrites = 0;
  while (rewriteOnce(fn, rules))
    if (++rewrites == MaxRewrites)
      return "the rules do not end";
  if (rewrites == 0)
    return {};
  if (fn.instructionCount() > size)
    return "the code grew";
  Context context;
  std::string fault = verify(fn, context);
  return fault.empty() ? source.counterexample(Program(fn, ignoreFlags)) : fault;
}

void checkShapes(Rules rules, unsigned defaultRounds) {
  const char *asked = std::getenv("HONE_RULE_ROUNDS");
  unsigned rounds = asked ? std::stoul(asked) : defaultRounds, changed = 0;
  for (auto [index, shape] : llvm::enumerate(Shapes)) {
    for (unsigned round = 0; round < rounds; ++round) {
      unsigned seed = round * std::size(Shapes) + index;
      Expressions expressions(seed, Expressions::Style::Varied);
      Function &fn = expressions.make(shape);
      fn.markUnchanged();
      std::string fault = faultOf(fn, rules);
      changed += fn.changed();
      if (!fault.empty()) {
        ADD_FAILURE() << shape << ", round " << round << ": " << fault << "\n"
                      << textOf(Expressions(seed, Expressions::Style::Varied).make(shape)) << "became\n"
                      << textOf(fn);
        break;
      }
    }
  }
  EXPECT_GT(changed, rounds * std::size(Shapes) / 5) << "the shapes no longer reach the rules";
}

TEST(Rules, OptimisticIdentitiesRefine) { checkShapes(Rules::Optimistic, 15); }
TEST(Rules, TrustingIdentitiesRefine) { checkShapes(Rules::Trusting, 15); }
TEST(Rules, RewritesRefineShrinkAndEnd) { checkShapes(Rules::Combining, 70); }

std::string counterexample(StringRef source, StringRef target) {
  Expressions expressions(0, Expressions::Style::Literal);
  Program before(expressions.make(source));
  return before.counterexample(Program(expressions.make(target)));
}

TEST(Evaluator, RejectsWrongRules) {
  EXPECT_EQ(counterexample("(sdiv x 2)", "(ashr x 1)"), "%1 = 9, result 12 instead of 13");
  EXPECT_EQ(counterexample("i1 (select x y 0)", "i1 (and x y)"),
            "%7 = 0, %8 = poison, result poison instead of 0");
  EXPECT_TRUE(StringRef(counterexample("(shl x 1)", "(add x x)")).starts_with("%1 = 0|1|2|"));
  EXPECT_EQ(counterexample("(sub 0 x)", "(sdiv x -1)"), "%1 = 8, result undefined instead of 8");
}

TEST(Evaluator, AcceptsTheReverse) {
  EXPECT_EQ(counterexample("i1 (and x y)", "i1 (select x y 0)"), "");
  EXPECT_EQ(counterexample("(add x x)", "(shl x 1)"), "");
  EXPECT_EQ(counterexample("(sdiv x -1)", "(sub 0 x)"), "");
}

TEST(Compare, RangesAgreeWithTheirMembers) {
  constexpr unsigned Width = 3, Count = 1 << Width;
  std::vector<ConstantRange> ranges;
  ranges.reserve(Count * Count);
  for (unsigned bounds = 0; bounds < Count * Count; ++bounds)
    ranges.push_back(ConstantRange::getNonEmpty(APInt(Width, bounds / Count), APInt(Width, bounds % Count)));
  for (unsigned code : {1, 2, 3, 4, 5, 6, 10, 11, 12, 13})
    for (const ConstantRange &right : ranges) {
      auto p = IntPredicate(code);
      for (const ConstantRange &left : ranges) {
        std::array<bool, 2> seen = {};
        for (unsigned pair = 0; pair < Count * Count; ++pair)
          if (APInt x(Width, pair / Count), y(Width, pair % Count); left.contains(x) && right.contains(y))
            seen[holds(p, x, y)] = true;
        ASSERT_EQ(decide(p, left, right), seen[0] == seen[1] ? std::nullopt : std::optional(seen[1]));
        ASSERT_EQ(!satisfyingRange(p, right).intersectWith(left).isEmptySet(), seen[1]);
      }
    }
}

} // namespace
} // namespace hone::test
