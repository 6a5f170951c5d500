// A parsed pipeline: a tree of adaptors whose leaves are passes.
#pragma once

#include "hone/options.hpp"
#include "pipeline/pass.h"

#include "llvm/Support/Error.h"

namespace hone {

/// A pass, or an adaptor that runs its `steps` on each unit of its level.
struct Step {
  Level level = Level::Module;

  const Pass *pass = nullptr;
  std::vector<unsigned> arguments; ///< A value for each of the pass's parameters.
  Action action;
  /// Counts up from 0. Steps share it if they are the same pass with the same arguments, or equal loop
  /// adaptors. `MaxIdentities` stands for none.
  unsigned identity = 0;
  static constexpr unsigned MaxIdentities = 64;

  /// Passes of this level, adaptors of the next (a module may hold `function` too), and in cgscc `devirt`.
  std::vector<Step> steps;
  std::optional<unsigned> devirtLimit; ///< Makes a cgscc adaptor `devirt<N>`.
  bool usesMemorySsa = false;          ///< Makes a loop adaptor `loop-mssa`.
  bool isImplicit = false;             ///< The user left this adaptor out, so the next pass may join it.

  /// Whether `test` holds for this step or any within it.
  bool any(llvm::function_ref<bool(const Step &)> test) const;
  /// Text that parses back to this step.
  std::string text() const;
};

/// A module adaptor.
using Pipeline = std::shared_ptr<const Step>;

/// Parses `options.pipeline`, and checks the other names in `options`. (parser.cpp)
llvm::Expected<Pipeline> parsePipeline(const OptimizeOptions &options);

enum class OptLevel : uint8_t { O0, O1, O2, O3, Os, Oz };

/// What the global flags in `LevelFlags` say about the -O levels.
struct LevelOptions {
  bool beforeLinking = false; ///< The module will be optimized again, with others.
  bool vectorizeLoops = true, vectorizeBlocks = true;
};
inline constexpr std::pair<StringRef, bool LevelOptions::*> LevelFlags[] = {
    {"prepare-for-lto", &LevelOptions::beforeLinking},
    {"vectorize-loops", &LevelOptions::vectorizeLoops},
    {"vectorize-slp", &LevelOptions::vectorizeBlocks}};

/// What `default<level>` stands for. (levels.cpp)
std::string levelPipeline(OptLevel level, const LevelOptions &options);

/// The name of the level's adaptor.
StringRef levelName(Level level);

/// The global flags of the passes and the levels, sorted.
std::vector<std::string> globalFlags();

void describePasses(llvm::raw_ostream &out);

} // namespace hone
