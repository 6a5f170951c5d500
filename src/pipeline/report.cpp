#include "pipeline/report.h"

#include "llvm/Support/FormatVariadic.h"

namespace hone {

void Report::takeCounts(Context &context) {
  for (auto [name, amount] : context.counts)
    counts[name] += amount;
  context.counts.clear();
}

void Report::add(const Report &other) {
  for (auto [name, amount] : other.counts)
    counts[name] += amount;
  for (auto [name, time] : other.times)
    times[name] += time;
}

void Report::printCounts(llvm::raw_ostream &out) const {
  out << "Statistics:\n";
  for (auto [name, amount] : counts)
    out << llvm::formatv("{0,10}  {1}\n", amount, name);
}

void Report::printTimes(llvm::raw_ostream &out) const {
  std::vector<std::pair<StringRef, std::chrono::duration<double, std::milli>>> rows(times.begin(),
                                                                                    times.end());
  llvm::sort(rows, [](const auto &a, const auto &b) { return a.second > b.second; });
  Clock::duration total = {};
  for (auto [name, time] : times)
    total += time;
  rows.emplace_back("total", total);
  out << "Time, summed over threads:\n";
  for (auto [name, time] : rows)
    out << llvm::formatv("{0,10:f3} ms {1,7:p1}  {2}\n", time.count(),
                         time / std::max(total, Clock::duration(1)), name);
}

} // namespace hone
