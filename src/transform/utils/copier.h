// Copies instructions within a function or into another, with all that is attached to them. Whatever clones
// code (inlining, rotation, unswitching, threading) does it through here.
#pragma once

#include "ir/function.h"

#include "llvm/ADT/DenseMap.h"

namespace hone {

class Copier {
public:
  /// Copies within `fn`. A value that is not mapped stands for itself.
  explicit Copier(Function &fn) : from(fn), to(fn) {}
  /// Copies from `callee` in the place of `call`: locations become inlined ones, and all scopes are renewed.
  Copier(const Function &callee, Function &caller, Value call);

  void map(Value original, Value copy);
  /// What stands for `original` in the copy. None for an instruction of a callee that is not copied yet.
  Value operator[](Value original);

  /// Gives the copies of the scopes that `declaration` declares a new identity. Call it first for each
  /// `ScopeDecl` of a region whose copy may run as well as the original.
  void renewScopes(Value declaration);

  /// Copies an instruction of a block's body that is no terminator, and maps it. With `fold`, a pure one that
  /// simplifies is mapped to its result instead. Its debug records are copied in either case.
  Value copy(Value inst, Value before, bool fold);
  /// Adds a phi like `phi`, with unset operands, and maps it.
  Value copyPhi(Value phi, Block into);
  /// Makes the terminator of `into` a copy of `terminator`, still without edges, and maps it.
  Value copyTerminator(Value terminator, Block into);
  /// Gives `copy` the location, metadata and name of `original`.
  void copyAttachments(Value original, Value copy);
  /// Copies the debug records that stand before `original`. `copy` and `copyTerminator` do so themselves.
  void copyRecords(Value original, Value before);
  DebugLoc translate(DebugLoc loc);

private:
  struct SiteCopy {
    InlineSite site;
    unsigned depth = 0; ///< Within the callee.
  };

  bool isInlining() const { return &from != &to; }
  SiteCopy translate(InlineSite site);
  bool isInlinedTooDeep(DebugLoc loc);
  Scope translate(Scope scope);
  ScopesId translateScopes(Value original);
  void translateOperands(Value original);

  const Function &from;
  Function &to;
  DebugLoc callLoc;
  SmallVector<Value, 8> operands;
  SmallVector<Value, 64> calleeValues;             ///< The map when inlining, by id.
  llvm::SmallDenseMap<Value, Value, 16> ownValues; ///< The map otherwise: a region may be a tiny part.
  llvm::DenseMap<InlineSite, SiteCopy> sites;
  llvm::DenseMap<Scope, Scope> scopes;
  llvm::DenseMap<ScopeDomain, ScopeDomain> domains;
  llvm::DenseMap<ScopesId, ScopesId> scopeLists;
};

} // namespace hone
