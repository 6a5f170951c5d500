// Alias analysis: whether two locations overlap, and what an instruction may do to a location.
//
// Addresses with one base are compared as linear forms (alias_address.h). Otherwise they are apart if their
// type tags (tbaa.h) or noalias scopes say so, or if every object that one may point into is distinct from
// every object of the other; a local object is distinct from whatever was made before it escaped (escape.h).
//
// Get it from `aliasAnalysis(fn, context)` once for each pass. It stays right while the pass replaces values
// by equal ones, adds, moves and erases instructions, and removes or splits edges. A pass that gives an
// object uses of another kind, such as those of another object, calls `forgetObjects`.
#pragma once

#include "analysis/alias_address.h"
#include "analysis/escape.h"
#include "analysis/tbaa.h"
#include "ir/context.h"

namespace hone {

/// The bytes of an access that is neither volatile nor ordered.
struct Location {
  /// Any number of bytes from the pointer on.
  static constexpr uint64_t UnknownSize = TypeTable::UnknownSize;
  /// Any bytes of the object, also before the pointer.
  static constexpr uint64_t WholeObject = UnknownSize - 1;

  Value pointer;
  uint64_t size = UnknownSize; ///< Exact, not a bound: what is too large for an object is not in it.
  TbaaTag tbaa;
  ScopesId scopes;
  bool isInvariant = false;   ///< Of a load with `!invariant.load`.
  bool mayChangeType = false; ///< See `forReordering`.

  bool hasSize() const { return size < WholeObject; }
};

/// What a load, store, atomicrmw or cmpxchg accesses, or a memory intrinsic or lifetime marker writes.
Location locationOf(const Function &fn, Value inst);
/// What a memcpy, memmove or memset writes.
inline Location destinationOf(const Function &fn, Value intrinsic) { return locationOf(fn, intrinsic); }
/// What a memcpy or memmove reads.
Location sourceOf(const Function &fn, Value transfer);

/// A location with its address decomposed, for asking many questions about it, or about an address that no
/// instruction computes. Only `address` says where it is. It lasts until its parts are replaced or weakened.
struct Footprint : Location {
  LinearAddress address;
};

/// For moving a write above an access, or a read below a write. Type tags then say little, since the write
/// may give the memory another type, and what is invariant may yet be freed.
inline Footprint forReordering(Footprint location) {
  location.mayChangeType = true;
  location.isInvariant = false;
  return location;
}

enum class AliasResult : uint8_t {
  No,
  May,
  Partial, ///< They overlap, a known distance apart.
  Must,    ///< They start at the same address. Their sizes may differ.
};

/// Which values may have been computed anew between the two accesses of a query, so that one name stands for
/// two values. By default none: that is right if one access dominates the other and its latest run is meant.
struct Repetition {
  uint32_t firstRank = ~0U;
  /// The lesser trusts fewer values.
  auto operator<=>(const Repetition &) const = default;
};

class AliasAnalysis {
public:
  /// Takes time for the blocks of `fn`.
  void reset(const Function &fn);
  void forgetObjects() { escapeInfo.reset(*fn, ranks); }

  /// For accesses in any two iterations of the loop that `header` heads.
  Repetition acrossIterations(Block header) const { return {ranks.rank(header)}; }
  /// For accesses on a path that does not pass through `dominator`, which dominates both.
  Repetition below(Block dominator) const { return {ranks.rank(dominator) + 1}; }
  /// Whether `v` stands for one value at both accesses.
  bool isStable(Value v, Repetition repetition) const;
  /// False only if `inst` lies on no cycle.
  bool mayRepeat(Value inst) const { return ranks.mayFollow(*fn, inst, inst); }

  Footprint footprint(const Location &location) { return {location, address(location.pointer)}; }
  LinearAddress address(Value pointer);

  AliasResult alias(const Footprint &a, const Footprint &b, Repetition repetition = {});
  AliasResult alias(const Location &a, const Location &b, Repetition repetition = {}) {
    return alias(footprint(a), footprint(b), repetition);
  }

  /// What `inst` may do to the location. Synchronizing with other threads counts as reading and writing all
  /// that they can reach; allocating, freeing and lifetime markers count as writing. Unwinding and returning
  /// count as nothing: see `isVisibleToCaller`.
  ModRefInfo modRef(Value inst, const Footprint &location, Repetition repetition = {}) {
    return effectOn(inst, location, repetition, ModRefInfo::ModRef);
  }
  ModRefInfo modRef(Value inst, const Location &location, Repetition repetition = {}) {
    return modRef(inst, footprint(location), repetition);
  }
  /// Cheaper than `modRef`, for half of the answer.
  bool mayWrite(Value inst, const Footprint &location, Repetition repetition = {});
  bool mayRead(Value inst, const Footprint &location, Repetition repetition = {}) {
    return isRefSet(effectOn(inst, location, repetition, ModRefInfo::Ref));
  }
  /// Whether `inst` may write something that `call` reads.
  bool mayWriteInputOf(Value inst, Value call, Repetition repetition = {});

  /// Whether nothing writes there while the function runs.
  bool isConstant(const Footprint &location);
  /// Whether `object` is an alloca, the result of a noalias call, or a noalias or byval argument.
  bool isLocalObject(Value object) const { return isLocal(kindOf(object)); }
  /// Whether other threads cannot reach the object.
  bool isThreadPrivate(Value object);
  /// Whether the object can be read after the function has returned, or with `unwinding`, has been unwound.
  bool isVisibleToCaller(Value object, bool unwinding);
  Escapes &escapes() { return escapeInfo; }

private:
  enum class Kind : uint8_t {
    Nothing,         ///< Null, undef or poison.
    Allocation,      ///< An alloca or a noalias call.
    PrivateArgument, ///< Noalias or byval.
    Global,
    Outer,   ///< Any other argument or constant: nothing local.
    Fetched, ///< Loaded, returned or made from an integer: nothing local that has not escaped.
    Unknown,
  };
  /// Something that an address may point into.
  struct Object {
    Value value;
    Kind kind;
  };
  /// All that one address may point into.
  struct Objects {
    static constexpr unsigned Capacity = 4;
    const Object *begin() const { return items.data(); }
    const Object *end() const { return items.data() + count; }

    unsigned count = 0;
    std::array<Object, Capacity> items;
  };
  /// Results that any edit may make wrong, by dropping a flag or forwarding a pointer.
  template <typename T> class Cache {
  public:
    void clear() {
      places.reset();
      entries.clear();
    }
    template <typename Compute> const T &get(const Function &fn, Value key, Compute compute) {
      uint32_t &place = places[key];
      if (place == 0) {
        entries.emplace_back(compute(), fn.version());
        place = entries.size();
      } else if (entries[place - 1].second != fn.version()) {
        entries[place - 1] = {compute(), fn.version()};
      }
      return entries[place - 1].first;
    }

  private:
    SideTable<Value, uint32_t> places;
    SmallVector<std::pair<T, uint32_t>, 0> entries;
  };

  static bool isLocal(Kind kind) { return kind == Kind::Allocation || kind == Kind::PrivateArgument; }
  Kind kindOf(Value object) const;
  Objects objectsOf(Value base);
  Objects collectObjects(Value base) const;
  bool isNameless(Value base);
  bool isTooSmall(Object object, const Location &access) const;
  /// The variable, if `object` is a secluded one; otherwise none.
  GlobalId secludedVariable(Value object) const;
  bool areDistinct(Object a, Object b);
  bool objectsAreDistinct(const Footprint &a, const Footprint &b);
  bool selectedAreApart(const Footprint &selected, const Footprint &other, Repetition repetition);

  AliasResult compareOffsets(const Footprint &a, const Footprint &b, Repetition repetition) const;
  bool typesExclude(const Location &a, const Location &b);
  bool scopesExclude(ScopesId a, ScopesId b, Repetition repetition);
  bool isRedeclared(Scope scope, Repetition repetition);

  // alias_effects.cpp
  ModRefInfo effectOn(Value inst, const Footprint &location, Repetition repetition, ModRefInfo asked);
  ModRefInfo accessEffect(Value inst, const Footprint &location, Repetition repetition, ModRefInfo asked);
  ModRefInfo callEffect(Value call, const Footprint &location, Repetition repetition, ModRefInfo asked);
  ModRefInfo ambientEffect(Value call, MemoryEffects memory, Object object, const Location &location);
  bool isThreadPrivate(const Footprint &location);
  bool isExposed(const Footprint &location);

  const Function *fn = nullptr;
  BlockRanks ranks;
  Escapes escapeInfo;
  TypeBasedAliases types;
  Cache<LinearAddress> addresses;
  Cache<Objects> mergedObjects;                ///< Of phis and selects.
  SideTable<Value, bool> writesAnything;       ///< Calls that were found to.
  SideTable<Scope, uint32_t> declarationRanks; ///< The highest rank of a block that declares the scope.
  bool knowsDeclarations = false;
};

/// This thread's analysis, reset for `fn`.
inline AliasAnalysis &aliasAnalysis(const Function &fn, Context &context) {
  auto &aliases = context.scratch<AliasAnalysis>();
  aliases.reset(fn);
  return aliases;
}

} // namespace hone
