// A reference evaluator for straight-line code on integers and pointers of a few bits, written from the
// LangRef. It shares no arithmetic with the constant folder.
//
// A value is the set of numbers that one use of it may see, so undef is the full set, and two uses are
// independent. That is exact unless a freeze has several uses.
#pragma once

#include "ir/function.h"

namespace hone::test {

/// The widest type. The result of an overflow check takes one bit more.
inline constexpr unsigned MaxEvaluatedWidth = 5;

inline constexpr int Poison = -1, Undefined = -2;
/// What one operation gives for plain numbers: a number, `Poison` or `Undefined`. `from` is the width of the
/// first operand, and `to` that of the result.
int64_t apply(const Operation &operation, unsigned from, unsigned to, int64_t a, int64_t b, int64_t c);

class Program {
public:
  /// A copy of the pure instructions and the returned value of a function of one block.
  explicit Program(const Function &fn, bool ignoreFlags = false);

  /// An input on which `target` may do what this program cannot; empty if there is none. Each argument takes
  /// every number, undef and poison.
  std::string counterexample(const Program &target) const;

private:
  struct Step {
    Operation operation;
    unsigned width = 0, operandWidth = 0;
    SmallVector<unsigned, 3> operands;
  };
  struct Outcomes {
    uint64_t numbers = 0;
    bool poison = false, undefined = false;
  };

  unsigned add(const Function &fn, Value v);
  Outcomes run(ArrayRef<Outcomes> arguments) const;

  std::vector<Step> steps;
  SideTable<Value, unsigned> positions;
  std::vector<unsigned> argumentWidths; ///< 0 for one that is not used.
  unsigned result = 0;
};

} // namespace hone::test
