// A module: its globals, and the pools that all functions share.
//
// The pools are filled by import and frozen while functions are optimized in parallel. A `Global` is written
// only in serial phases, or by the task that owns it in the bottom-up phase.
#pragma once

#include "ir/attributes.h"
#include "ir/operation.h"

#include "llvm/ADT/APInt.h"
#include "llvm/TargetParser/Triple.h"

#include <memory>
#include <optional>

namespace hone {

class Function;
struct InlineSummary;
using llvm::APInt;

struct Signature {
  Type result;
  SmallVector<Type, 4> params;
  bool isVarArg = false;
};

/// What calls with the same signature, convention, attributes and bundles share.
struct CallSite {
  SignatureId signature;
  uint16_t callingConv = 0;
  uint32_t bundleOperands = 0;
  bool hasBundles = false;
  /// The site that is left when all promises are dropped. Two calls can merge if theirs are the same.
  CallSiteId plain;
  Attributes attributes;
};

/// The vector instructions that hone may introduce. Each of x86's sets includes those before it.
enum class VectorIsa : uint8_t { None, Sse2, Sse4, Avx2, Avx512, Neon };
struct VectorUnit {
  VectorIsa isa = VectorIsa::None;
  uint16_t bits = 0; ///< Of the widest register that is worth using.
};

/// The code generation settings of a function.
struct Subtarget {
  std::string cpu;
  std::vector<std::string> features; ///< Those that are on, sorted, without the "+".
  /// Settings that must be equal for one function to be inlined into another (sanitizers, denormals, ...).
  std::string inlineKey;
  VectorUnit vectorUnit;
  bool noImplicitFloat = false;
  bool noBuiltins = false;
  std::vector<std::string> disabledBuiltins;
};

/// The metadata of an instruction, other than its type tag, alias scopes, branch weights and location.
struct Notes {
  /// A member that a memcpy copies (`!tbaa.struct`).
  struct Field {
    uint64_t offset, size;
    TbaaTag tbaa;
  };
  ValueFacts facts;
  bool invariantLoad = false, invariantGroup = false;
  bool unpredictable = false;
  SmallVector<Field, 0> fields;
};

/// A loop's `!llvm.loop`. It belongs to the loop's header.
struct LoopHints {
  /// Each hint's name without "llvm.loop.", and its integer operand, or 1.
  SmallVector<std::pair<StringRef, int64_t>, 1> values;

  std::optional<int64_t> find(StringRef name) const;
};

/// The hints that passes can give a loop.
enum class AddedHint : uint8_t { UnrollDisable, UnrollRuntimeDisable, IsVectorized };
struct AddedHintSpelling {
  AddedHint hint;
  llvm::StringLiteral name;
  llvm::StringLiteral supersedes; ///< The given hints whose names start like this no longer count.
};
inline constexpr AddedHintSpelling AddedHintSpellings[] = {
    {AddedHint::UnrollDisable, "unroll.disable", "unroll."},
    {AddedHint::UnrollRuntimeDisable, "unroll.runtime.disable", "unroll.runtime."},
    {AddedHint::IsVectorized, "isvectorized", "vectorize."}};

/// The hints that a loop came with, and those that passes have added.
struct HintSet {
  LoopHintsId given;
  FlagSet<AddedHint, uint8_t> added;

  explicit operator bool() const { return given || !added.empty(); }
  bool operator==(const HintSet &) const = default;
  bool supersedes(StringRef givenName) const;
  /// As `LoopHints::find`.
  std::optional<int64_t> find(const struct Module &module, StringRef name) const;
};

/// A node of the type tree of type-based alias analysis.
struct TbaaTypeNode {
  struct Field {
    uint64_t offset;
    TbaaType type;
  };
  /// A struct's fields by offset. A scalar has one at offset 0, its parent. A root has none.
  SmallVector<Field, 1> fields;
};

/// An access of a scalar of type `access`, at `offset` in an object of type `base`. A tag whose format hone
/// does not know has no types.
struct TbaaTagNode {
  TbaaType base, access;
  uint64_t offset = 0;
  bool immutable = false;
};

struct CarriedConstant {
  SmallVector<GlobalId, 1> references; ///< The globals that it names.
  GlobalAddress castFrom;              ///< Set if it is this address, cast to another address space.
  bool hasSideEffects = false;         ///< Of inline asm.
};

/// A run of bytes of a variable's initial value. What no piece covers is zero.
struct Piece {
  enum class Kind : uint8_t {
    Data,    ///< `data` holds elements of `type`, in the host's byte order.
    Bits,    ///< An integer or a float of at most 64 bits: `bits`.
    Address, ///< `global` plus the offset `bits`; without a global, the address `bits`.
    Carried, ///< The constant `CarriedId(bits)`.
    Undef,
  };
  Kind kind;
  Type type;
  GlobalId global;
  uint64_t offset = 0, size = 0, bits = 0;
  const char *data = nullptr;
};

enum class Linkage : uint8_t {
  External,
  Internal, ///< Or private.
  AvailableExternally,
  LinkOnce,
  Weak, ///< Or common.
  ExternalWeak,
  Appending,
};

struct Global {
  enum class Kind : uint8_t { Function, Variable, Alias };

  Global();
  Global(Global &&) noexcept;
  Global &operator=(Global &&) noexcept;
  ~Global();

  bool isFunction() const { return kind == Kind::Function; }
  bool isVariable() const { return kind == Kind::Variable; }
  /// Whether it may go once nothing in the module uses it.
  bool isDiscardable() const {
    return linkage == Linkage::Internal || linkage == Linkage::LinkOnce ||
           linkage == Linkage::AvailableExternally;
  }

  // What is asked of every callee comes first, to share a cache line.
  SignatureId signature;
  uint16_t callingConv = 0;
  bool isIntrinsic = false;
  bool attributesChanged = false;
  /// Null for a declaration, and for a body that hone cannot model.
  std::unique_ptr<Function> body;
  /// Passes may strengthen these, or clear all facts of a value. They set `attributesChanged` when they do.
  Attributes attributes;

  StringRef name;
  Kind kind = Kind::Function;
  Linkage linkage = Linkage::External;
  Type type; ///< Of its address.
  ComdatId comdat;
  Align align; ///< Of its address, as far as is certain.
  bool isDeclaration = false;
  bool isInterposable = false; ///< The linker or loader may put something unrelated in its place.
  bool isExact = false;        ///< This very definition runs, and not one that was optimized otherwise.
  bool hasUnnamedAddress = false;
  bool isThreadLocal = false;
  /// Set by a pass to have export delete the global, or only its definition.
  bool erased = false, definitionDropped = false;
  /// The globals that it names outside `body`: in an initializer, as an aliasee or a personality, or in a
  /// body that was not imported.
  SmallVector<GlobalId, 0> references;

  GlobalId aliasee; ///< Of an alias that stands for the very start of another global.

  // Variables.
  uint64_t size = TypeTable::UnknownSize; ///< Of the declared type; exact only for a final definition.
  bool isConstant = false;
  /// Whether it is constant and certain to hold `initializer`, whose pieces are sorted by offset.
  bool hasKnownContents = false;
  bool startsAsInitialized = false; ///< Nothing outside the program's code can give it other contents.
  std::vector<Piece> initializer;
  /// Has no section, sanitizer setting, attribute or metadata that would set it apart from an equal variable.
  bool isPlainData = false;
  /// Its address is only ever loaded from and stored to, so no argument, result or loaded pointer holds it.
  bool isSecluded = false;
  GlobalId mergedInto; ///< Set by a pass to have export put that equal variable in its place.

  // Functions.
  SubtargetId subtarget;
  bool isKernel = false; ///< An entry point of a GPU.
  bool hasDebugInfo = false;
  bool takesFastCalls = false;    ///< Set by a pass to have export give it, and all its calls, `fastcc`.
  bool dropsUnusedValues = false; ///< Likewise, to remove the parameters and the result that nothing uses.
  /// Which secluded variables a call may read and write, as sets of `secludedBit`.
  uint64_t secludedReads = ~uint64_t{0}, secludedWrites = ~uint64_t{0};
  CarriedId personality;
  /// Its own attribute set, then those of all that was inlined into it. Export merges what the code generator
  /// needs of them (stack protection, vector width, ...).
  SmallVector<AttributeSetId, 1> attributeSets;
  /// For the inliner: how often it was named when the bottom-up phase began, and one of those who named it.
  uint32_t useCount = 0;
  GlobalId user;
  std::shared_ptr<const InlineSummary> inlineSummary;
  /// How often a recorded run called it, and how many of those calls are gone: see analysis/profile.h.
  std::optional<uint64_t> entryCount;
  mutable uint64_t lostEntries = 0;
};

/// Variables share bits, so a set of them may seem larger than it is.
constexpr uint64_t secludedBit(GlobalId variable) { return uint64_t{1} << variable.index % 64; }

struct Module {
  /// A half-open interval that may wrap.
  struct Range {
    APInt lower, upper;
  };

  llvm::Triple triple;
  int64_t reflectedFlushToZero = 0; ///< The module flag "nvvm-reflect-ftz".
  /// From the profile's summary: the least count that is hot, and the greatest that is cold.
  std::optional<double> hotCount, coldCount;
  TypeTable types;
  Pool<GlobalId, Global> globals;
  Pool<SignatureId, Signature> signatures;
  Pool<CallSiteId, CallSite> callSites;
  Pool<SubtargetId, Subtarget> subtargets;
  Pool<NotesId, Notes> notes;
  Pool<LoopHintsId, LoopHints> loopHints;
  Pool<RangeId, Range> ranges;
  Pool<TbaaType, TbaaTypeNode> tbaaTypes;
  Pool<TbaaTag, TbaaTagNode> tbaaTags;
  Pool<CarriedId, CarriedConstant> carried;
  Pool<NameId, StringRef> names;

  bool isGpu() const { return triple.isNVPTX() || triple.isAMDGPU() || triple.isSPIROrSPIRV(); }
  bool isHot(double count) const { return hotCount && count > 0 && count + 0.5 >= *hotCount; }
  bool isCold(double count) const { return coldCount && count < *coldCount + 0.5 && !isHot(count); }
  /// Appends every global that `id` names, some perhaps twice.
  void collectReferences(GlobalId id, SmallVectorImpl<GlobalId> &into) const;
};

} // namespace hone
