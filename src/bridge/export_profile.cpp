// Writes back what the profile says of a function's entry, its selects and its calls.
#include "analysis/profile.h"
#include "bridge/export.h"
#include "transform/utils/reweigh.h"

#include "llvm/IR/ProfDataUtils.h"

#include <cmath>

namespace hone {

void exportEntryCount(Function &fn, llvm::Function &target) {
  if (!hasProfile(fn) || fn.global().lostEntries == 0)
    return;
  target.setEntryCount(entryCount(fn));
  if (!fn.has(Attr::OptNone))
    fn.markChanged(); // The counts of its calls fall too.
}

void exportCounts(const Function &fn, const Profile &profile, Value inst, llvm::Instruction &made) {
  constexpr uint32_t WholeWeight = 1U << 24;
  constexpr double MaxCount = 1e18;
  if (fn.is(inst, Op::Select)) {
    if (std::optional<double> chance = chanceOf(fn, fn.operand(inst, 0))) {
      auto ofTrue = static_cast<uint32_t>(std::lround(*chance * WholeWeight));
      llvm::setBranchWeights(made, {ofTrue, WholeWeight - ofTrue}, /*IsExpected=*/false);
    }
    return;
  }
  // However a call came to be here, it runs as often as its block. Its values keep their shares.
  uint64_t recorded = 0;
  if (llvm::isa<llvm::CallBase>(made) && llvm::extractProfTotalWeight(made, recorded) && recorded != 0)
    llvm::scaleProfData(made, std::llround(std::min(profile.count(fn.block(inst)), MaxCount)), recorded);
}

} // namespace hone
