// LLVM's attributes and value metadata, decoded as far as passes read them. The bridge keeps the originals.
#pragma once

#include "ir/ids.h"
#include "ir/type.h"
#include "support/flags.h"

#include "llvm/Support/ModRef.h"

namespace hone {

using llvm::MemoryEffects;
using llvm::ModRefInfo;

enum class Fact : uint8_t {
  NonNull,
  NoUndef,
  NoAlias,
  NoFree,
  Returned,
  ByVal,
  StructReturn,
  Writable,
  DeadOnUnwind,
  DeadOnReturn,
  AllocatedPointer, ///< The argument that a `Frees` or `Reallocates` function releases.
};

/// What is promised about a parameter, a result or a loaded value. Breaking a promise gives poison, or is
/// undefined with `NoUndef`; breaking `dereferenceable` always is.
struct ValueFacts {
  FlagSet<Fact, uint16_t> flags;
  Align align;
  ModRefInfo access = ModRefInfo::ModRef; ///< What the function does through this pointer.
  llvm::CaptureInfo captures = llvm::CaptureInfo::all();
  uint32_t dereferenceable = 0, dereferenceableOrNull = 0;
  RangeId range;
  Type byValType; ///< With `ByVal`: what is copied, fit to be the contents of an alloca.

  bool has(Fact fact) const { return flags.has(fact); }
  bool capturesNothing() const { return llvm::capturesNothing(captures); }
  /// Adds promises that hold as well.
  void add(const ValueFacts &other);
  bool operator==(const ValueFacts &) const = default;
};

enum class Attr : uint8_t {
  // Promises.
  NoUnwind,
  WillReturn,
  NoReturn,
  NoSync,
  NoFree,
  NoRecurse,
  NoCallback,
  MustProgress,
  Speculatable,
  NoDivergenceSource,
  // Restrictions and hints.
  Convergent,
  ReturnsTwice,
  NoDuplicate,
  NoMerge,
  Builtin,
  NoBuiltin,
  StrictFP,
  NullPointerIsValid,
  NoInline,
  AlwaysInline,
  InlineHint,
  Cold,
  OptSize,
  MinSize,
  OptNone,
  Naked,
  NoJumpTables,
  Sanitized,        ///< A sanitizer will check the memory accesses, so none may be invented.
  FlushesDenormals, ///< Its floating-point mode is not plain IEEE.
  // `allockind`.
  Allocates,
  Reallocates,
  Frees,
  AllocatesZeroed,
  AllocatesUninitialized,
};
using Attrs = FlagSet<Attr, uint64_t>;
inline constexpr Attrs PromiseAttrs = {
    Attr::NoUnwind,  Attr::WillReturn, Attr::NoReturn,     Attr::NoSync,       Attr::NoFree,
    Attr::NoRecurse, Attr::NoCallback, Attr::MustProgress, Attr::Speculatable, Attr::NoDivergenceSource};

/// The attributes of a function or of a call.
struct Attributes {
  static constexpr uint8_t NoArgument = 0xFF;

  Attrs flags;
  MemoryEffects memory = MemoryEffects::unknown();
  /// `allocsize`: the arguments whose product is the size of the result.
  uint8_t sizeArgument = NoArgument, countArgument = NoArgument;
  ValueFacts result;
  SmallVector<ValueFacts, 0> params; ///< May be shorter than the parameter list.

  bool has(Attr attr) const { return flags.has(attr); }
  ValueFacts param(unsigned index) const { return index < params.size() ? params[index] : ValueFacts{}; }
  ValueFacts &editParam(unsigned index) {
    if (index >= params.size())
      params.resize(index + 1);
    return params[index];
  }
};

} // namespace hone
