// What storing a value and loading some of its bytes back would give, without going through memory.
//
// A pointer becomes an integer by `ptrtoint`, which exposes its object, and an integer becomes a pointer by
// `inttoptr`, which may reach any exposed object. The two never cancel: `ptrtoint p` may have taken the
// place of an equal integer that was made from a pointer into another object.
#pragma once

#include "simplify/builder.h"

namespace hone {

/// True for equal types, and for primitive types of the same whole number of bytes, except that a pointer
/// never changes its address space, and a non-integral one never becomes or comes from anything else.
bool canReinterpret(const TypeTable &types, Type from, Type to);
Value reinterpret(Builder &builder, Value v, Type to);

/// Whether the functions below can take a value of the type apart, or put one together: it is primitive,
/// fills whole bytes, and is no non-integral pointer.
bool hasPlainBytes(const TypeTable &types, Type type);

/// The `part` that lies `offset` bytes into `whole`.
Value extractBytes(Builder &builder, Value whole, uint64_t offset, Type part);

/// In memory each byte is poison or not by itself, but an integer is so as a whole.
enum class PoisonSpread : bool {
  Prevented, ///< By freezing what may be poison.
  Harmless,  ///< The result is only ever read as one scalar.
};
/// `whole` with `part` written `offset` bytes into it.
Value insertBytes(Builder &builder, Value whole, uint64_t offset, Value part,
                  PoisonSpread spread = PoisonSpread::Prevented);

/// The value whose every byte is the i8 `byte`. A zero byte makes a value of any type.
Value splatByte(Builder &builder, Value byte, Type type);
/// The i8 of which all bytes of `v` are copies, or none.
Value repeatedByte(Function &fn, Value v);

} // namespace hone
