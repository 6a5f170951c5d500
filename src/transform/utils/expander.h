// Turns an expression of scalar evolution back into instructions.
//
// It only adds: no instruction that exists is moved, edited or erased, so a caller may be in the middle of
// rewriting any of them. What it adds has no flags and cannot trap, and so is poison only if an atom is.
#pragma once

#include "analysis/scalar_evolution.h"
#include "simplify/builder.h"

namespace hone {

class Expander {
public:
  Expander(Function &fn, ScalarEvolution &evolution, const Loops &loops, const Dominators &tree)
      : fn(fn), evolution(evolution), loops(loops), tree(tree) {}

  /// Whether all atoms are available before the instruction. Counters are, inside loops with a preheader.
  bool canExpand(Expr e, Value before) const;
  /// About how many simple instructions it takes. A division counts as several.
  unsigned cost(Expr e) const;

  /// An integer of the expression's width.
  Value expand(Expr e, Value before);
  /// A pointer into the object of `base`, which is `ScalarEvolution::baseOf` a pointer with this expression.
  Value expandPointer(Expr e, Value base, Value before);

  /// What to add to a base to get the value of `e` in the type of `like`. An integer has no base.
  struct Recipe {
    Value base;
    Expr offset;
    explicit operator bool() const { return static_cast<bool>(offset); }
  };
  /// For `e`, which is a value that `like` takes. False if it cannot be expanded before the instruction.
  Recipe recipeFor(Expr e, Value like, Value before) const;
  unsigned cost(Recipe recipe) const {
    return cost(recipe.offset) + (recipe.base && !evolution.isZero(recipe.offset));
  }
  Value expand(Recipe recipe, Value before);

  /// Adds a phi that starts at `start` and grows by the integer `step` at the end of the latch. Both are
  /// available in the preheader, and `start` may be a pointer.
  Value addRecurrence(Loop loop, Value start, Value step);

private:
  Value build(Expr e, Builder &builder);
  Value buildSum(const Polynomials::Node &sum, Builder &builder);
  Value counter(Expr e);
  Value existingCounter(Expr e);

  Function &fn;
  ScalarEvolution &evolution;
  const Loops &loops;
  const Dominators &tree;
  llvm::SmallDenseMap<Expr, Value, 8> counters;
  llvm::SmallDenseMap<std::pair<Expr, Value>, Value, 8> built; ///< By expression and place.
};

} // namespace hone
