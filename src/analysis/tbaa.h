// Type-based alias analysis on struct paths, as the LangRef defines it: a tag names an offset in a type, and
// two accesses may alias if descending from one, field by field and then from scalar to parent, meets the
// other. Tags of different type systems say nothing about each other.
#pragma once

#include "ir/module.h"

namespace hone {

class TypeBasedAliases {
public:
  /// The answers are kept for as long as the module is the same.
  void reset(const Module &module) {
    if (std::exchange(this->module, &module) != &module)
      answers.assign(std::min(MaxAnswers, std::bit_ceil(AnswersPerTag * module.tbaaTags.limit())), {});
  }

  bool mayAlias(TbaaTag a, TbaaTag b) { return !a || !b || a == b || lookUp(std::min(a, b), std::max(a, b)); }

private:
  static constexpr uint32_t AnswersPerTag = 16, MaxAnswers = 2048;

  struct Answer {
    TbaaTag a, b;
    bool mayAlias = true;
  };

  bool lookUp(TbaaTag a, TbaaTag b);

  const Module *module = nullptr;
  SmallVector<Answer, 0> answers; ///< Direct-mapped.
};

} // namespace hone
