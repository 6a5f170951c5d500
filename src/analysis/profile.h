// How often each block runs, by the recorded profile: the function's entry count and its edges' weights.
//
// The weights make the graph a Markov chain, which is solved exactly, irreducible cycles included, by state
// reduction (Grassmann, Taksar and Heyman, "Regenerative Analysis and Steady State Distributions for Markov
// Chains", 1985). Blocks are eliminated last to first, which leaves each with only a few ways back.
//
// A function without an entry count has no profile. Its weights are mere hints, and nothing here takes time.
#pragma once

#include "ir/function.h"

namespace hone {

inline bool hasProfile(const Function &fn) { return fn.global().entryCount.has_value(); }

/// The entry count, less the calls that are gone. While callers are optimized, only `fn`'s own task may ask.
uint64_t entryCount(const Function &fn);
/// Notes that so many calls no longer enter the function. Any thread may call this.
void loseEntries(const Global &function, double calls);

/// A pass makes one before it edits the graph. It stays true across edits that move no flow.
class Profile {
public:
  explicit Profile(const Function &fn) : fn(&fn) {
    if (hasProfile(fn))
      compute();
  }
  explicit operator bool() const { return !frequencies.empty(); }

  /// How often it runs for one call of the function. A block that is new gets what flows into it.
  double frequency(Block b) const;
  double frequency(Edge e) const { return frequency(fn->source(e)) * share(e); }
  void setFrequency(Block b, double frequency) { frequencies[b] = frequency; }

  /// How often it runs in all.
  double count(Block b) const { return frequency(b) * static_cast<double>(entryCount(*fn)); }
  /// By the module's summary. Without a profile, no block is either.
  bool isHot(Block b) const { return *this && fn->module().isHot(count(b)); }
  bool isCold(Block b) const { return *this && fn->module().isCold(count(b)); }

private:
  void compute();
  double share(Edge e) const;
  double frequency(Block b, unsigned &stepsLeft) const;

  const Function *fn;
  SideTable<Block, std::optional<double>> frequencies;
};

} // namespace hone
