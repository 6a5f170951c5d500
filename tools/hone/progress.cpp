#include "progress.h"

#include "llvm/Support/raw_ostream.h"

namespace hone {

constexpr const char *EraseLine = "\r\x1b[K";

ProgressLine::~ProgressLine() {
  if (isShown)
    llvm::errs() << EraseLine;
}

void ProgressLine::update(const Progress &progress) {
  auto now = std::chrono::steady_clock::now();
  if (now < nextUpdate)
    return;
  nextUpdate = now + std::chrono::milliseconds(100);
  isShown = true;
  llvm::errs() << EraseLine << "hone: step " << progress.step << " of " << progress.steps << ", "
               << 100 * progress.done / progress.total << "%\r";
}

} // namespace hone
