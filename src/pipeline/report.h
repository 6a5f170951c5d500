// What a run of the pipeline has to tell: remarks, counters and times.
#pragma once

#include "ir/context.h"

#include <chrono>
#include <map>

namespace hone {

using Clock = std::chrono::steady_clock;

struct Report {
  std::vector<Remark> remarks;
  std::map<StringRef, uint64_t> counts;
  std::map<StringRef, Clock::duration> times;

  /// Moves the context's counts here.
  void takeCounts(Context &context);
  /// Adds the counts and the times of `other`.
  void add(const Report &other);

  template <typename Work> void time(StringRef name, Work work) {
    Clock::time_point start = Clock::now();
    work();
    times[name] += Clock::now() - start;
  }

  void printCounts(llvm::raw_ostream &out) const;
  void printTimes(llvm::raw_ostream &out) const;
};

} // namespace hone
