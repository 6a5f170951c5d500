// Keeps what a call says about aliasing when it is inlined. A noalias parameter becomes a scope: accesses
// through the parameter are in it, and those that are certainly through something else are not. The scopes of
// the call itself pass to every access of the callee.
#pragma once

#include "ir/context.h"
#include "transform/ipo/pointer_origins.h"

#include "llvm/ADT/DenseMap.h"

namespace hone {

/// How the accesses of a function relate to its noalias parameters.
struct ParameterScopes {
  struct Membership {
    Origins in = 0, notIn = 0;
  };
  /// The parameters that keep a write apart from another access. No others are worth a scope.
  Origins parameters = 0;
  SideTable<Value, Membership> accesses;
};

ParameterScopes findParameterScopes(const Function &fn, Context &context);

/// Adds the scopes of one inlining to the copies of the callee's accesses.
class InlinedScopes {
public:
  /// Declares the scopes of the parameters just before `before`.
  InlinedScopes(Function &caller, Value call, const ParameterScopes &callee, Value before);

  void addTo(Value copy, Value original);

private:
  void append(SmallVectorImpl<Scope> &list, Origins parameters) const;

  Function &caller;
  const ParameterScopes &callee;
  ScopesId ofCall;
  SmallVector<std::pair<Origins, Scope>, 2> ofParameters;
  llvm::DenseMap<std::tuple<ScopesId, Origins, Origins>, ScopesId> extended;
};

} // namespace hone
