// What the passes that work on loads and stores share.
#pragma once

#include "analysis/alias.h"

namespace hone {

/// What a load or a store leaves in memory.
inline Value accessedValue(const Function &fn, Value access) {
  return fn.is(access, Op::Store) ? fn.operand(access, 1) : access;
}
inline Type accessedType(const Function &fn, Value access) { return fn.type(accessedValue(fn, access)); }

/// The index of the last member of the aggregate that starts at or before `offset`.
inline uint64_t memberAt(const TypeTable &types, Type aggregate, uint64_t offset) {
  auto indices = llvm::seq<uint64_t>(1, types.memberCount(aggregate));
  auto hasStarted = [&](uint64_t index) { return types.member(aggregate, index).offset <= offset; };
  return llvm::partition_point(indices, hasStarted) - indices.begin();
}

/// Alias analysis for a pass that seldom needs it: the first call sets it up.
class LazyAliases {
public:
  LazyAliases(const Function &fn, Context &context) : fn(fn), context(context) {}
  LazyAliases(const LazyAliases &) = delete; // A copy would reset the analysis again.

  AliasAnalysis &operator()() {
    if (!analysis)
      analysis = &aliasAnalysis(fn, context);
    return *analysis;
  }

private:
  const Function &fn;
  Context &context;
  AliasAnalysis *analysis = nullptr;
};

} // namespace hone
