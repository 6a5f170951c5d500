// A rough estimate of how often each block runs for one call of its function, in the manner of Wu and Larus,
// "Static Branch Frequency and Program Profile Analysis" (1994). It tells cold and hot code from the rest, no
// more: every loop is taken to run the same number of times, so one pass in reverse post-order is enough.
#pragma once

#include "ir/context.h"

namespace hone {

class Frequencies {
public:
  void compute(const Function &fn, Context &context);
  /// The entry has 1.
  float operator[](Block b) const { return frequencies.get(b); }

private:
  void findDoomed(const Function &fn);
  bool isUnlikely(const Function &fn, Edge e) const;

  SideTable<Block, float> frequencies;
  SideTable<Block, bool> doomed; ///< Unless an exception is thrown, it leads only to `unreachable`.
};

} // namespace hone
