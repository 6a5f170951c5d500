#include "pipeline/report.h"

#include "llvm/Support/FormatVariadic.h"

namespace hone {

void Report::takeCounts(Context &context) {
  for (auto [name, amount] : context.counts)
    counts[name] += amount;
  context.counts.clear();
}

void Report::add(const Report &other, unsigned thread) {
  for (const Span &span : other.spans)
    spans.emplace_back(span).thread = thread;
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

std::vector<std::pair<StringRef, double>> ranked(const NamedTimes &times) {
  std::vector<std::pair<StringRef, double>> rows;
  for (auto [name, time] : times)
    rows.emplace_back(name, std::chrono::duration<double, std::milli>(time).count());
  llvm::sort(rows, [](const auto &a, const auto &b) { return a.second > b.second; });
  return rows;
}

void Report::printTimes(llvm::raw_ostream &out) const {
  std::vector<std::pair<StringRef, double>> rows = ranked(times);
  double total = 0;
  for (auto [name, time] : rows)
    total += time;
  rows.emplace_back("total", total);
  out << "Time, summed over threads:\n";
  for (auto [name, time] : rows)
    out << llvm::formatv("{0,10:f3} ms {1,7:p1}  {2}\n", time, total > 0 ? time / total : 0, name);
}

} // namespace hone
