// Random control flow for property tests.
#pragma once

#include "ir/function.h"

#include <random>

namespace hone {

/// Gives an empty function up to `maxBlocks` blocks, all reachable, each of which branches to any two.
inline void addRandomGraph(Function &fn, unsigned maxBlocks, std::mt19937 &random) {
  unsigned size = 2 + random() % (maxBlocks - 1);
  while (fn.blockLimit() <= size)
    fn.addBlock();
  auto anyTarget = [&] { return Block(2 + random() % (size - 1)); };
  for (unsigned index = 1; index <= size; ++index)
    fn.setBranch(Block(index), fn.constBool(true), anyTarget(), anyTarget());
  fn.compact();
}

} // namespace hone
