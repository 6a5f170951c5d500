// Type-based alias analysis on struct paths, as the LangRef defines it: a tag names an offset in a type, and
// two accesses may alias if descending from one, field by field and then from scalar to parent, meets the
// other. Tags of different type systems say nothing about each other.
#pragma once

#include "ir/module.h"

#include <array>

namespace hone {

class TypeBasedAliases {
public:
  /// Takes constant time.
  void reset(const Module &module) {
    this->module = &module;
    ++epoch;
  }

  bool mayAlias(TbaaTag a, TbaaTag b) { return !a || !b || a == b || lookUp(std::min(a, b), std::max(a, b)); }

private:
  struct Answer {
    TbaaTag a, b;
    uint32_t epoch = 0;
    bool mayAlias = true;
  };

  bool lookUp(TbaaTag a, TbaaTag b);

  const Module *module = nullptr;
  uint32_t epoch = 0;
  std::array<Answer, 512> answers; ///< Direct-mapped.
};

} // namespace hone
