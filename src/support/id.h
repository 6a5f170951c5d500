// Typed 32-bit ids, and the dense tables that they index.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMapInfo.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <cassert>
#include <compare>
#include <cstdint>
#include <vector>

namespace hone {

using llvm::ArrayRef;
using llvm::SmallVector;
using llvm::SmallVectorImpl;
using llvm::StringRef;

/// An index into the table of one kind of thing. Index 0 means "none" and tests false.
template <typename Tag> struct Id {
  uint32_t index = 0;

  constexpr Id() = default;
  constexpr explicit Id(size_t index) : index(static_cast<uint32_t>(index)) {}
  constexpr explicit operator bool() const { return index != 0; }
  friend constexpr auto operator<=>(Id, Id) = default;
};

/// The ids from 1 up to, but without, `limit`.
template <typename Key> struct IdRange {
  struct Iterator {
    uint32_t index;
    Key operator*() const { return Key(index); }
    void operator++() { ++index; }
    bool operator==(const Iterator &) const = default;
  };
  uint32_t limit;
  Iterator begin() const { return {1}; }
  Iterator end() const { return {limit}; }
};

/// Owns things and hands out their ids. Slot 0 holds a default `T`, so "none" can be looked up.
template <typename Key, typename T> class Pool {
public:
  Key add(T item) {
    items.push_back(std::move(item));
    return Key(items.size() - 1);
  }
  T &operator[](Key key) { return items[key.index]; }
  const T &operator[](Key key) const { return items[key.index]; }
  /// One more than the highest id.
  uint32_t limit() const { return items.size(); }
  IdRange<Key> ids() const { return {limit()}; }
  void reserve(size_t count) { items.reserve(count + 1); }

private:
  SmallVector<T, 1> items = SmallVector<T, 1>(1);
};

/// A dense side table. Ids that were never set read as `T{}`, so it keeps working while the IR grows.
template <typename Key, typename T> class SideTable {
public:
  /// Forgets everything but keeps the memory, and makes room for the ids below `limit`.
  void reset(uint32_t limit = 0) { items.assign(limit, T{}); }
  T get(Key key) const { return key.index < items.size() ? items[key.index] : T{}; }
  /// The reference lasts until a higher id than any before is written.
  T &operator[](Key key) {
    if (key.index >= items.size()) [[unlikely]]
      items.resize(key.index + 1 + key.index / 8);
    return items[key.index];
  }
  bool empty() const { return items.empty(); }

private:
  SmallVector<T, 0> items;
};

} // namespace hone

template <typename Tag> struct llvm::DenseMapInfo<hone::Id<Tag>> {
  static constexpr hone::Id<Tag> getEmptyKey() { return hone::Id<Tag>(~0U); }
  static constexpr hone::Id<Tag> getTombstoneKey() { return hone::Id<Tag>(~1U); }
  static unsigned getHashValue(hone::Id<Tag> id) { return id.index * 37U; }
  static bool isEqual(hone::Id<Tag> a, hone::Id<Tag> b) { return a == b; }
};
