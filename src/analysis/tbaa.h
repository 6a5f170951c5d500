// Type-based alias analysis on struct paths, as the LangRef defines it: a tag names an offset in a type, and
// two accesses may alias if descending from one, field by field and then from scalar to parent, meets the
// other. Tags of different type systems say nothing about each other.
#pragma once

#include "ir/module.h"

#include <array>

namespace hone {

class TypeBasedAliases {
public:
  /// The answers are kept for as long as the module is the same.
  void reset(const Module &module) {
    if (std::exchange(this->module, &module) != &module)
      answers.fill({});
  }

  bool mayAlias(TbaaTag a, TbaaTag b) { return !a || !b || a == b || lookUp(std::min(a, b), std::max(a, b)); }

private:
  struct Answer {
    TbaaTag a, b;
    bool mayAlias = true;
  };

  bool lookUp(TbaaTag a, TbaaTag b);

  const Module *module = nullptr;

  std::array<Answer, 2048> answers; ///< Direct-mapped.
};

} // namespace hone
