// Whether two locations overlap: the half of `AliasAnalysis` that knows objects, offsets, types and scopes.
#include "analysis/alias.h"

#include "ir/address.h"
#include "ir/effects.h"
#include "target/address_spaces.h"

#include <numeric>

namespace hone {

namespace {

/// How many phis, selects and objects are looked at to learn what one pointer may point into.
constexpr unsigned MaxObjectSteps = 32;

/// Offsets, scales and sizes below this can be added and multiplied by a 32-bit index without overflow.
constexpr int64_t SmallBytes = int64_t{1} << 26;

bool isMerge(Op op) { return op == Op::Phi || op == Op::Select; }

Location intrinsicLocation(const Function &fn, Value inst, unsigned operand) {
  std::optional<int64_t> size = fn.smallInt(fn.operand(inst, 2));
  return {fn.operand(inst, operand), size && *size >= 0 ? *size : Location::UnknownSize, fn.access(inst).tbaa,
          fn.scopesId(inst)};
}

/// The least and the greatest value of a term, if they are small.
std::optional<std::pair<int64_t, int64_t>> boundsOf(const Function &fn, LinearAddress::Term term) {
  if (term.scale <= -SmallBytes || term.scale >= SmallBytes)
    return std::nullopt;
  unsigned width = fn.type(term.index).width();
  Op op = fn.op(term.index);
  std::optional<int64_t> limit =
      op == Op::And || op == Op::URem ? fn.smallInt(fn.operand(term.index, 1)) : std::nullopt;
  int64_t low = 0, high = 0;
  if (limit && *limit > 0 && *limit <= UINT32_MAX)
    high = op == Op::And ? *limit : *limit - 1;
  else if (width > 32)
    return std::nullopt;
  else if (term.extension == Op::ZExt)
    high = llvm::maxUIntN(width);
  else
    low = llvm::minIntN(width), high = llvm::maxIntN(width);
  return std::minmax({low * term.scale, high * term.scale});
}

/// Whether `a`, which starts `distance` plus the sum of `terms` bytes after `b`, misses it for all indices.
bool missesForAllIndices(const Function &fn, const Footprint &a, const Footprint &b, int64_t distance,
                         ArrayRef<LinearAddress::Term> terms) {
  if (a.size >= SmallBytes || b.size >= SmallBytes || distance <= -SmallBytes || distance >= SmallBytes)
    return false;
  // The sum is a multiple of the scales' common divisor. Only powers of two survive wrapping.
  uint64_t period = 0;
  for (const LinearAddress::Term &term : terms)
    period = std::gcd(period, llvm::AbsoluteValue(term.scale));
  if (!a.address.neverWraps || !b.address.neverWraps || period >= SmallBytes)
    period = std::min<uint64_t>(period & -period, SmallBytes);
  uint64_t phase = llvm::mod(distance, static_cast<int64_t>(period));
  if (phase >= b.size && phase + a.size <= period)
    return true;

  int64_t low = distance, high = distance;
  for (const LinearAddress::Term &term : terms) {
    auto bounds = boundsOf(fn, term);
    if (!bounds)
      return false;
    low += bounds->first;
    high += bounds->second;
  }
  if (!llvm::isIntN(a.address.width, low) || !llvm::isIntN(a.address.width, high))
    return false;
  return low >= static_cast<int64_t>(b.size) || high <= -static_cast<int64_t>(a.size);
}

} // namespace

Location locationOf(const Function &fn, Value inst) {
  Op op = fn.op(inst);
  if (isMemIntrinsic(op))
    return intrinsicLocation(fn, inst, 0);
  if (isLifetimeMarker(op))
    return {fn.operand(inst, 0), Location::WholeObject};
  Type type = fn.type(op == Op::Load ? inst : fn.operand(inst, 1));
  return {fn.operand(inst, 0), fn.types().size(type), fn.access(inst).tbaa, fn.scopesId(inst),
          op == Op::Load && fn.notes(inst).invariantLoad};
}

Location sourceOf(const Function &fn, Value transfer) { return intrinsicLocation(fn, transfer, 1); }

void AliasAnalysis::reset(const Function &fn) {
  this->fn = &fn;
  ranks.reset(fn);
  types.reset(fn.module());
  addresses.clear();
  mergedObjects.clear();
  writesAnything.reset();
  knowsDeclarations = false;
  forgetObjects();
}

LinearAddress AliasAnalysis::address(Value pointer) {
  auto decompose = [&] { return LinearAddress::of(*fn, pointer); };
  return fn->is(pointer, Op::PtrAdd) ? addresses.get(*fn, pointer, decompose) : decompose();
}

//===--- Objects ---===//

AliasAnalysis::Kind AliasAnalysis::kindOf(Value object) const {
  switch (fn->op(object)) {
  case Op::Undef:
  case Op::Poison:
    return Kind::Nothing;
  case Op::Address:
    return fn->isZero(object) && nullIsInvalid(*fn, fn->type(object)) ? Kind::Nothing : Kind::Outer;
  case Op::Alloca:
    return Kind::Allocation;
  case Op::Global: {
    const Global &global = fn->globalOf(object);
    // On a GPU, all external arrays in shared memory start at one address.
    bool isOverlaid = global.isDeclaration && global.type.addressSpace() != 0;
    return global.kind == Global::Kind::Alias || isOverlaid ? Kind::Outer : Kind::Global;
  }
  case Op::Carried:
  case Op::Table:
    return Kind::Outer;
  case Op::Argument: {
    ArrayRef<ValueFacts> params = fn->global().attributes.params;
    uint64_t position = fn->operation(object).payload;
    bool isPrivate = position < params.size() && params[position].flags.hasAny({Fact::NoAlias, Fact::ByVal});
    return isPrivate ? Kind::PrivateArgument : Kind::Outer;
  }
  case Op::Call:
  case Op::Invoke:
    return factsOf(*fn, object).has(Fact::NoAlias) ? Kind::Allocation : Kind::Fetched;
  case Op::Load:
  case Op::IntToPtr:
  case Op::ExtractValue:
    return Kind::Fetched;
  default:
    return Kind::Unknown;
  }
}

AliasAnalysis::Objects AliasAnalysis::collectObjects(Value base) const {
  Objects objects, unknown = {1, {{{base, Kind::Unknown}}}};
  Object *fetched = nullptr;
  bool hasOuter = false;
  SmallVector<Value, MaxObjectSteps> seen = {base};
  for (unsigned next = 0; next < seen.size(); ++next) {
    Value at = seen[next];
    if (isMerge(fn->op(at))) {
      if (seen.size() + fn->operandCount(at) > MaxObjectSteps)
        return unknown;
      for (Value operand : fn->operands(at).drop_front(fn->is(at, Op::Select) ? 1 : 0))
        if (Value object = underlyingObject(*fn, operand); !llvm::is_contained(seen, object))
          seen.push_back(object);
      continue;
    }
    Kind kind = kindOf(at);
    bool isTimed = kind == Kind::Fetched && !isPure(fn->op(at));
    // One outer pointer is as good as another, and all that the merge yields was fetched before it.
    if (kind == Kind::Nothing || (kind == Kind::Outer && std::exchange(hasOuter, true)))
      continue;
    if (isTimed && fetched) {
      fetched->value = base;
      continue;
    }
    if (kind == Kind::Unknown || objects.count == Objects::Capacity)
      return unknown;
    Object &added = objects.items[objects.count++] = {at, kind};
    fetched = isTimed ? &added : fetched;
  }
  return objects;
}

AliasAnalysis::Objects AliasAnalysis::objectsOf(Value base) {
  if (fn->is(base, Op::PtrAdd) || fn->is(base, Op::AddrSpaceCast))
    base = underlyingObject(*fn, base);
  if (!isMerge(fn->op(base)))
    return {1, {{{base, kindOf(base)}}}};
  return mergedObjects.get(*fn, base, [&] { return collectObjects(base); });
}

/// Whether the object of `base` is nameless: nothing is known of it but that others may reach it.
bool AliasAnalysis::isNameless(Value base) {
  Op op = fn->op(base);
  if (op == Op::Load)
    return true;
  if (op == Op::Alloca || op == Op::Global || op == Op::Select)
    return false;
  Objects objects = objectsOf(base);
  return objects.count != 0 &&
         llvm::all_of(objects, [](Object object) { return object.kind >= Kind::Outer; });
}

bool AliasAnalysis::isTooSmall(Object object, const Location &access) const {
  if (!access.hasSize())
    return false;
  if (fn->is(object.value, Op::Alloca))
    return allocaSize(*fn, object.value).value_or(access.size) < access.size;
  if (object.kind != Kind::Global)
    return false;
  const Global &global = fn->globalOf(object.value);
  return global.isVariable() && !global.isDeclaration && !global.isInterposable && global.size < access.size;
}

GlobalId AliasAnalysis::secludedVariable(Value object) const {
  GlobalId id = fn->is(object, Op::Global) ? fn->operation(object).globalAddress().global : GlobalId();
  return fn->module().globals[id].isSecluded ? id : GlobalId();
}

bool AliasAnalysis::areDistinct(Object a, Object b) {
  if (a.kind > b.kind)
    std::swap(a, b);
  if (a.kind == Kind::Nothing)
    return true;
  if (b.kind == Kind::Global && a.kind == Kind::Global)
    return fn->operation(a.value).globalAddress().global != fn->operation(b.value).globalAddress().global;
  if (a.kind == Kind::Global)
    return b.kind != Kind::Unknown && secludedVariable(a.value);
  if (!isLocal(a.kind) || b.kind == Kind::Unknown)
    return false;
  if (b.kind != Kind::Fetched)
    return true;
  // What is pure has no place of its own in time.
  return isPure(fn->op(b.value)) ? !escapeInfo.everEscapes(a.value)
                                 : !escapeInfo.escapesBefore(a.value, b.value, /*orAt=*/true);
}

bool AliasAnalysis::objectsAreDistinct(const Footprint &a, const Footprint &b) {
  Objects ours = objectsOf(a.address.base), theirs = objectsOf(b.address.base);
  for (Object x : ours)
    for (Object y : theirs)
      if (x.value == y.value || !(areDistinct(x, y) || isTooSmall(x, b) || isTooSmall(y, a)))
        return false;
  return true;
}

bool AliasAnalysis::isThreadPrivate(Value object) {
  bool isOwn = kindOf(object) == Kind::Allocation ||
               (fn->is(object, Op::Argument) && factsOf(*fn, object).has(Fact::ByVal));
  return isOwn && !escapeInfo.everEscapes(object);
}

bool AliasAnalysis::isVisibleToCaller(Value object, bool unwinding) {
  if (fn->is(object, Op::Argument))
    return !factsOf(*fn, object)
                .flags.hasAny({Fact::ByVal, unwinding ? Fact::DeadOnUnwind : Fact::DeadOnReturn});
  return !fn->is(object, Op::Alloca) && !isThreadPrivate(object);
}

bool AliasAnalysis::isConstant(const Footprint &location) {
  return llvm::all_of(objectsOf(location.address.base), [&](Object object) {
    if (object.kind == Kind::Allocation)
      return false;
    if (location.isInvariant || fn->module().tbaaTags[location.tbaa].immutable)
      return true;
    if (object.kind == Kind::Global)
      return fn->globalOf(object.value).isConstant;
    // Up to a barrier in this function, other threads may still be writing in its caller.
    return object.kind == Kind::PrivateArgument && !isModSet(factsOf(*fn, object.value).access) &&
           (!fn->has(Attr::Convergent) || fn->global().isKernel);
  });
}

//===--- Offsets ---===//

bool AliasAnalysis::isStable(Value v, Repetition repetition) const {
  Block home = fn->block(v);
  if (repetition.firstRank == Repetition().firstRank || !home || home == fn->entry())
    return true;
  return ranks.rank(home) != 0 && ranks.rank(home) < repetition.firstRank;
}

AliasResult AliasAnalysis::compareOffsets(const Footprint &a, const Footprint &b,
                                          Repetition repetition) const {
  if (a.size == Location::WholeObject || b.size == Location::WholeObject ||
      !isStable(a.address.base, repetition))
    return AliasResult::May;
  SmallVector<LinearAddress::Term, 2 * LinearAddress::MaxTerms> difference(a.address.terms());
  for (LinearAddress::Term term : b.address.terms()) {
    term.scale = a.address.wrap(-static_cast<uint64_t>(term.scale));
    auto *same = llvm::find_if(difference, [&](const LinearAddress::Term &other) {
      return other.index == term.index && other.extension == term.extension;
    });
    if (same == difference.end() || !isStable(term.index, repetition))
      difference.push_back(term);
    else if (same->scale = a.address.wrap(static_cast<uint64_t>(same->scale) + term.scale); same->scale == 0)
      difference.erase(same);
  }
  int64_t distance = a.address.distanceFrom(b.address);
  if (!difference.empty())
    return missesForAllIndices(*fn, a, b, distance, difference) ? AliasResult::No : AliasResult::May;
  if (distance == 0)
    return AliasResult::Must;
  const Footprint &lower = distance < 0 ? a : b;
  if (!lower.hasSize())
    return AliasResult::May;
  if (llvm::AbsoluteValue(distance) >= lower.size)
    return AliasResult::No;
  return a.hasSize() && b.hasSize() ? AliasResult::Partial : AliasResult::May;
}

/// Whether `selected` is based on a select whose arms both lie at offsets from `other` that miss it.
bool AliasAnalysis::selectedAreApart(const Footprint &selected, const Footprint &other,
                                     Repetition repetition) {
  Value select = selected.address.base;
  if (!fn->is(select, Op::Select))
    return false;
  return llvm::all_of(fn->operands(select).drop_front(), [&](Value arm) {
    auto address = selected.address.substitute(*fn, [&](Value part) { return part == select ? arm : part; });
    if (!address)
      return false;
    Footprint chosen = {selected, *address};
    return address->hasSameBase(other.address) ? compareOffsets(chosen, other, repetition) == AliasResult::No
                                               : objectsAreDistinct(chosen, other);
  });
}

//===--- Types and scopes ---===//

/// Where memory may change its type, the tags still part the members of one struct type.
bool AliasAnalysis::typesExclude(const Location &a, const Location &b) {
  if (types.mayAlias(a.tbaa, b.tbaa))
    return false;
  return (!a.mayChangeType && !b.mayChangeType) ||
         fn->module().tbaaTags[a.tbaa].base == fn->module().tbaaTags[b.tbaa].base;
}

/// A scope that is declared in a loop is another scope in each iteration.
bool AliasAnalysis::isRedeclared(Scope scope, Repetition repetition) {
  if (repetition.firstRank == Repetition().firstRank || fn->count(Op::ScopeDecl) == 0)
    return false;
  if (!std::exchange(knowsDeclarations, true)) {
    declarationRanks.reset();
    for (Block b : IdRange<Block>{fn->blockLimit()})
      for (Value inst : fn->body(b))
        if (fn->is(inst, Op::ScopeDecl))
          for (Scope declared : fn->scopes(inst).in)
            declarationRanks[declared] =
                std::max(declarationRanks[declared], ranks.rank(b) ? ranks.rank(b) : ~0U);
  }
  return declarationRanks.get(scope) >= repetition.firstRank;
}

/// Whether, in some domain, one access is promised to be outside all the scopes that the other is in.
bool AliasAnalysis::scopesExclude(ScopesId a, ScopesId b, Repetition repetition) {
  if (!a || !b)
    return false;
  auto excludes = [&](ArrayRef<Scope> in, ArrayRef<Scope> notIn) {
    SmallVector<ScopeDomain, 8> covered, uncovered;
    for (Scope scope : in) {
      bool isOutside = llvm::binary_search(notIn, scope) && !isRedeclared(scope, repetition);
      (isOutside ? covered : uncovered).push_back(fn->domain(scope));
    }
    return llvm::any_of(covered, [&](ScopeDomain domain) { return !llvm::is_contained(uncovered, domain); });
  };
  const Scopes &ours = fn->scopes(a), &theirs = fn->scopes(b);
  return excludes(ours.in, theirs.notIn) || excludes(theirs.in, ours.notIn);
}

AliasResult AliasAnalysis::alias(const Footprint &a, const Footprint &b, Repetition repetition) {
  if (a.size == 0 || b.size == 0)
    return AliasResult::No;
  bool sameBase = a.address.hasSameBase(b.address);
  // A certain overlap outranks the type tags, so that blatant type punning works.
  if (AliasResult result = sameBase ? compareOffsets(a, b, repetition) : AliasResult::May;
      result != AliasResult::May)
    return result;
  if (typesExclude(a, b))
    return AliasResult::No;
  if (Type ours = fn->type(a.address.base), theirs = fn->type(b.address.base);
      ours != theirs && areDisjointMemories(fn->module(), ours, theirs))
    return AliasResult::No;
  if (!sameBase &&
      (objectsAreDistinct(a, b) || selectedAreApart(a, b, repetition) || selectedAreApart(b, a, repetition)))
    return AliasResult::No;
  return scopesExclude(a.scopes, b.scopes, repetition) ? AliasResult::No : AliasResult::May;
}

} // namespace hone
