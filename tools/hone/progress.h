// A line on the terminal that says how far a long run has come.
#pragma once

#include "hone/options.hpp"

#include <chrono>

namespace hone {

class ProgressLine {
public:
  /// Erases the line.
  ~ProgressLine();
  /// Shows nothing during the first second.
  void update(const Progress &progress);

private:
  std::chrono::steady_clock::time_point nextUpdate =
      std::chrono::steady_clock::now() + std::chrono::seconds(1);
  bool isShown = false;
};

} // namespace hone
