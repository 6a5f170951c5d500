// What a run of the pipeline has to tell: remarks, counters and times.
#pragma once

#include "ir/context.h"

#include <chrono>
#include <map>

namespace hone {

using Clock = std::chrono::steady_clock;

using NamedTimes = std::map<StringRef, Clock::duration>;

/// In milliseconds, the longest first.
std::vector<std::pair<StringRef, double>> ranked(const NamedTimes &times);

struct Report {
  /// One run of a pass.
  struct Span {
    StringRef name;
    GlobalId function;
    Clock::time_point start;
    Clock::duration length;
    unsigned thread = 0;
  };
  /// What a pass did to a function, as two printouts.
  struct Change {
    StringRef pass;
    GlobalId function;
    std::string before, after;
  };

  bool keepsSpans = false;
  std::vector<Span> spans;
  std::vector<Change> changes;
  std::vector<Remark> remarks;
  std::map<StringRef, uint64_t> counts;
  NamedTimes times;

  /// Moves the context's counts here.
  void takeCounts(Context &context);
  /// Adds the counts and the times of a thread.
  void add(const Report &other, unsigned thread);

  template <typename Work> void time(StringRef name, Work work, GlobalId function = {}) {
    Clock::time_point start = Clock::now();
    work();
    Clock::duration length = Clock::now() - start;
    times[name] += length;
    if (keepsSpans)
      spans.push_back({name, function, start, length});
  }

  void printCounts(llvm::raw_ostream &out) const;
  void printTimes(llvm::raw_ostream &out) const;
};

} // namespace hone
