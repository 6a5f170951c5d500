// Makes small functions from shapes such as "(icmp (add x A) B)", filling in at random what a shape leaves
// open.
//
//   x y z     arguments of the type that their place asks for
//   A B C     constants; also numbers, and W for the width
//   ?         any small expression
//   (op ...)  an opcode's spelling, or a choice "add|sub", or a class such as "shift"; "icmp" takes any
//             predicate, or one is named in its place; "value" and "flag" are the members of an overflow
//             check
//
// Equal text stands for one value. Flags are random.
#pragma once

#include "ir/function.h"

#include <map>
#include <random>

namespace hone::test {

class Expressions {
public:
  enum class Style : bool {
    Literal, ///< Just what the shape says, at 4 bits.
    Varied,  ///< With flags, extra uses and small mutations, which probe the conditions of the rules.
  };

  Expressions(unsigned seed, Style style);

  /// A function that returns the expression. It lasts until the next call.
  Function &make(StringRef shape);

private:
  Value parse(StringRef text, Type type);
  Value leaf(StringRef name, Type type);
  Value instruction(StringRef head, ArrayRef<StringRef> parts, Type type);
  Type operandType(Op op, unsigned index, StringRef text, Type result);
  Flags flagsFor(Op op);
  std::string anyExpression(Type type);
  StringRef choose(StringRef alternatives);
  bool chance(unsigned percent) { return style == Style::Varied && random() % 100 < percent; }

  std::mt19937 random;
  Style style;
  /// Some rules need many flags and small positive constants all at once.
  bool isTame = false;
  Type narrow, wide, checkedType;
  Module module;
  std::optional<Function> fn;
  std::map<std::pair<std::string, uint32_t>, Value> made;
  std::vector<int64_t> constants;
  unsigned inputBits = 0, freeParts = 0;
};

} // namespace hone::test
