#include "bridge/vocabulary.h"

#include "llvm/IR/Operator.h"

namespace hone {

namespace {

using llvm::Attribute;
using llvm::Instruction;
namespace Intrinsic = llvm::Intrinsic;

/// Looks up a list of pairs from either side in constant time.
template <size_t KeyLimit> struct Correspondence {
  constexpr Correspondence(std::initializer_list<std::pair<unsigned, Op>> pairs) {
    for (auto [key, op] : pairs) {
      ops[key] = op;
      keys[static_cast<unsigned>(op)] = key;
    }
  }
  std::array<Op, KeyLimit> ops = {};
  std::array<unsigned, OpCount> keys = {};
};

#define SAME(name) {Instruction::name, Op::name}
constexpr Correspondence<Instruction::OtherOpsEnd> Instructions = {
    // clang-format off
    SAME(Add), SAME(Sub), SAME(Mul), SAME(UDiv), SAME(SDiv), SAME(URem), SAME(SRem), SAME(Shl), SAME(LShr),
    SAME(AShr), SAME(And), SAME(Or), SAME(Xor), SAME(FAdd), SAME(FSub), SAME(FMul), SAME(FDiv), SAME(FRem),
    SAME(FNeg), SAME(Trunc), SAME(ZExt), SAME(SExt), SAME(FPToUI), SAME(FPToSI), SAME(UIToFP), SAME(SIToFP),
    SAME(FPTrunc), SAME(FPExt), SAME(PtrToInt), SAME(PtrToAddr), SAME(IntToPtr), SAME(BitCast),
    SAME(AddrSpaceCast), SAME(ICmp), SAME(FCmp), SAME(Select), SAME(Freeze), SAME(ExtractElement),
    SAME(InsertElement), {Instruction::ShuffleVector, Op::Shuffle},
    // clang-format on
};
#undef SAME

constexpr Correspondence<Intrinsic::num_intrinsics> Intrinsics = {
    {Intrinsic::smin, Op::SMin},
    {Intrinsic::smax, Op::SMax},
    {Intrinsic::umin, Op::UMin},
    {Intrinsic::umax, Op::UMax},
    {Intrinsic::abs, Op::Abs},
    {Intrinsic::ctpop, Op::CtPop},
    {Intrinsic::ctlz, Op::Ctlz},
    {Intrinsic::cttz, Op::Cttz},
    {Intrinsic::bswap, Op::BSwap},
    {Intrinsic::bitreverse, Op::BitReverse},
    {Intrinsic::fshl, Op::FShl},
    {Intrinsic::fshr, Op::FShr},
    {Intrinsic::scmp, Op::SCmp},
    {Intrinsic::ucmp, Op::UCmp},
    {Intrinsic::sadd_sat, Op::SAddSat},
    {Intrinsic::uadd_sat, Op::UAddSat},
    {Intrinsic::ssub_sat, Op::SSubSat},
    {Intrinsic::usub_sat, Op::USubSat},
    {Intrinsic::sadd_with_overflow, Op::SAddOverflow},
    {Intrinsic::uadd_with_overflow, Op::UAddOverflow},
    {Intrinsic::ssub_with_overflow, Op::SSubOverflow},
    {Intrinsic::usub_with_overflow, Op::USubOverflow},
    {Intrinsic::smul_with_overflow, Op::SMulOverflow},
    {Intrinsic::umul_with_overflow, Op::UMulOverflow},
    {Intrinsic::fabs, Op::FAbs},
    {Intrinsic::copysign, Op::CopySign},
    {Intrinsic::sqrt, Op::Sqrt},
    {Intrinsic::floor, Op::Floor},
    {Intrinsic::ceil, Op::Ceil},
    {Intrinsic::trunc, Op::FTrunc},
    {Intrinsic::round, Op::Round},
    {Intrinsic::roundeven, Op::RoundEven},
    {Intrinsic::rint, Op::Rint},
    {Intrinsic::nearbyint, Op::NearbyInt},
    {Intrinsic::fma, Op::Fma},
    {Intrinsic::fmuladd, Op::FMulAdd},
    {Intrinsic::minimum, Op::Minimum},
    {Intrinsic::maximum, Op::Maximum},
    {Intrinsic::minimumnum, Op::MinimumNum},
    {Intrinsic::maximumnum, Op::MaximumNum},
    {Intrinsic::minnum, Op::MinNum},
    {Intrinsic::maxnum, Op::MaxNum},
    {Intrinsic::expect, Op::Expect},
    {Intrinsic::expect_with_probability, Op::ExpectWithProbability},
    {Intrinsic::objectsize, Op::ObjectSize},
    {Intrinsic::is_constant, Op::IsConstant},
    {Intrinsic::vector_reduce_add, Op::ReduceAdd},
    {Intrinsic::vector_reduce_mul, Op::ReduceMul},
    {Intrinsic::vector_reduce_and, Op::ReduceAnd},
    {Intrinsic::vector_reduce_or, Op::ReduceOr},
    {Intrinsic::vector_reduce_xor, Op::ReduceXor},
    {Intrinsic::vector_reduce_smin, Op::ReduceSMin},
    {Intrinsic::vector_reduce_smax, Op::ReduceSMax},
    {Intrinsic::vector_reduce_umin, Op::ReduceUMin},
    {Intrinsic::vector_reduce_umax, Op::ReduceUMax},
    {Intrinsic::vector_reduce_fadd, Op::ReduceFAdd},
    {Intrinsic::vector_reduce_fmul, Op::ReduceFMul},
    {Intrinsic::vector_reduce_fmin, Op::ReduceFMin},
    {Intrinsic::vector_reduce_fmax, Op::ReduceFMax},
    {Intrinsic::masked_load, Op::MaskedLoad},
    {Intrinsic::masked_store, Op::MaskedStore},
    {Intrinsic::memcpy, Op::MemCopy},
    {Intrinsic::memmove, Op::MemMove},
    {Intrinsic::memset, Op::MemSet},
    {Intrinsic::lifetime_start, Op::LifetimeStart},
    {Intrinsic::lifetime_end, Op::LifetimeEnd},
    {Intrinsic::stacksave, Op::StackSave},
    {Intrinsic::stackrestore, Op::StackRestore},
    {Intrinsic::assume, Op::Assume},
    {Intrinsic::experimental_noalias_scope_decl, Op::ScopeDecl},
};

/// In the order of LLVM's predicates.
constexpr IntPredicate IntPredicates[] = {
    IntPredicate::Eq,  IntPredicate::Ne,  IntPredicate::Ugt, IntPredicate::Uge, IntPredicate::Ult,
    IntPredicate::Ule, IntPredicate::Sgt, IntPredicate::Sge, IntPredicate::Slt, IntPredicate::Sle};

Flags decodeFastMath(llvm::FastMathFlags math) {
  Flags flags;
  flags.set(Flag::Reassociate, math.allowReassoc());
  flags.set(Flag::NoNaNs, math.noNaNs());
  flags.set(Flag::NoInfs, math.noInfs());
  flags.set(Flag::NoSignedZeros, math.noSignedZeros());
  flags.set(Flag::Reciprocal, math.allowReciprocal());
  flags.set(Flag::Contract, math.allowContract());
  flags.set(Flag::Approximate, math.approxFunc());
  return flags;
}

llvm::FastMathFlags encodeFastMath(Flags flags) {
  llvm::FastMathFlags math;
  math.setAllowReassoc(flags.has(Flag::Reassociate));
  math.setNoNaNs(flags.has(Flag::NoNaNs));
  math.setNoInfs(flags.has(Flag::NoInfs));
  math.setNoSignedZeros(flags.has(Flag::NoSignedZeros));
  math.setAllowReciprocal(flags.has(Flag::Reciprocal));
  math.setAllowContract(flags.has(Flag::Contract));
  math.setApproxFunc(flags.has(Flag::Approximate));
  return math;
}

} // namespace

Op opOfInstruction(unsigned opcode) { return Instructions.ops[opcode]; }
unsigned instructionOfOp(Op op) { return Instructions.keys[static_cast<unsigned>(op)]; }
Op opOfIntrinsic(Intrinsic::ID id) {
  return isMaskedAccess(Intrinsics.ops[id]) ? Op::None : Intrinsics.ops[id];
}
Intrinsic::ID intrinsicOfOp(Op op) { return Intrinsics.keys[static_cast<unsigned>(op)]; }

IntPredicate decodeIntPredicate(llvm::CmpInst::Predicate predicate) {
  return IntPredicates[predicate - llvm::CmpInst::ICMP_EQ];
}

llvm::CmpInst::Predicate encodeIntPredicate(IntPredicate predicate) {
  return llvm::CmpInst::Predicate(llvm::CmpInst::ICMP_EQ +
                                  (llvm::find(IntPredicates, predicate) - IntPredicates));
}

Flags decodeFlags(const Instruction &inst) {
  Flags flags;
  if (inst.getRawSubclassOptionalData() == 0)
    return flags;
  if (const auto *gep = llvm::dyn_cast<llvm::GetElementPtrInst>(&inst)) {
    flags.set(Flag::InBounds, gep->isInBounds());
    flags.set(Flag::NoSignedWrap, gep->hasNoUnsignedSignedWrap());
    flags.set(Flag::NoUnsignedWrap, gep->hasNoUnsignedWrap());
  } else if (llvm::isa<llvm::OverflowingBinaryOperator, llvm::TruncInst>(inst)) {
    flags.set(Flag::NoSignedWrap, inst.hasNoSignedWrap());
    flags.set(Flag::NoUnsignedWrap, inst.hasNoUnsignedWrap());
  } else if (llvm::isa<llvm::PossiblyExactOperator>(inst)) {
    flags.set(Flag::Exact, inst.isExact());
  } else if (const auto *disjoint = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&inst)) {
    flags.set(Flag::Disjoint, disjoint->isDisjoint());
  } else if (llvm::isa<llvm::PossiblyNonNegInst>(inst)) {
    flags.set(Flag::NonNegative, inst.hasNonNeg());
  } else if (const auto *compare = llvm::dyn_cast<llvm::ICmpInst>(&inst)) {
    flags.set(Flag::SameSign, compare->hasSameSign());
  } else if (llvm::isa<llvm::FPMathOperator>(inst)) {
    flags = decodeFastMath(inst.getFastMathFlags());
  }
  return flags;
}

void encodeFlags(Flags flags, Instruction &inst) {
  if (flags.without(Flag::SiteFacts).empty())
    return;
  if (auto *gep = llvm::dyn_cast<llvm::GetElementPtrInst>(&inst)) {
    using llvm::GEPNoWrapFlags;
    GEPNoWrapFlags wrap;
    if (flags.has(Flag::NoSignedWrap))
      wrap |= flags.has(Flag::InBounds) ? GEPNoWrapFlags::inBounds() : GEPNoWrapFlags::noUnsignedSignedWrap();
    if (flags.has(Flag::NoUnsignedWrap))
      wrap |= GEPNoWrapFlags::noUnsignedWrap();
    gep->setNoWrapFlags(wrap);
  } else if (llvm::isa<llvm::OverflowingBinaryOperator, llvm::TruncInst>(inst)) {
    inst.setHasNoSignedWrap(flags.has(Flag::NoSignedWrap));
    inst.setHasNoUnsignedWrap(flags.has(Flag::NoUnsignedWrap));
  } else if (llvm::isa<llvm::PossiblyExactOperator>(inst)) {
    inst.setIsExact(flags.has(Flag::Exact));
  } else if (auto *disjoint = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&inst)) {
    disjoint->setIsDisjoint(flags.has(Flag::Disjoint));
  } else if (llvm::isa<llvm::PossiblyNonNegInst>(inst)) {
    inst.setNonNeg(flags.has(Flag::NonNegative));
  } else if (auto *compare = llvm::dyn_cast<llvm::ICmpInst>(&inst)) {
    compare->setSameSign(flags.has(Flag::SameSign));
  } else if (llvm::isa<llvm::FPMathOperator>(inst)) {
    inst.setFastMathFlags(encodeFastMath(flags));
  }
}

ArrayRef<std::pair<Attribute::AttrKind, Attr>> functionAttributeNames() {
  static constexpr std::pair<Attribute::AttrKind, Attr> Names[] = {
      {Attribute::NoUnwind, Attr::NoUnwind},
      {Attribute::WillReturn, Attr::WillReturn},
      {Attribute::NoReturn, Attr::NoReturn},
      {Attribute::NoSync, Attr::NoSync},
      {Attribute::NoFree, Attr::NoFree},
      {Attribute::NoRecurse, Attr::NoRecurse},
      {Attribute::NoCallback, Attr::NoCallback},
      {Attribute::MustProgress, Attr::MustProgress},
      {Attribute::Speculatable, Attr::Speculatable},
      {Attribute::NoDivergenceSource, Attr::NoDivergenceSource},
      {Attribute::Convergent, Attr::Convergent},
      {Attribute::ReturnsTwice, Attr::ReturnsTwice},
      {Attribute::NoDuplicate, Attr::NoDuplicate},
      {Attribute::NoMerge, Attr::NoMerge},
      {Attribute::Builtin, Attr::Builtin},
      {Attribute::NoBuiltin, Attr::NoBuiltin},
      {Attribute::StrictFP, Attr::StrictFP},
      {Attribute::NullPointerIsValid, Attr::NullPointerIsValid},
      {Attribute::NoInline, Attr::NoInline},
      {Attribute::AlwaysInline, Attr::AlwaysInline},
      {Attribute::InlineHint, Attr::InlineHint},
      {Attribute::Cold, Attr::Cold},
      {Attribute::OptimizeForSize, Attr::OptSize},
      {Attribute::MinSize, Attr::MinSize},
      {Attribute::OptimizeNone, Attr::OptNone},
      {Attribute::Naked, Attr::Naked},
      {Attribute::Naked, Attr::OptNone},
      {Attribute::SanitizeAddress, Attr::Sanitized},
      {Attribute::SanitizeHWAddress, Attr::Sanitized},
      {Attribute::SanitizeThread, Attr::Sanitized},
      {Attribute::SanitizeMemory, Attr::Sanitized},
      {Attribute::SanitizeMemTag, Attr::Sanitized},
      {Attribute::SanitizeType, Attr::Sanitized},
      {Attribute::OptForFuzzing, Attr::Sanitized},
  };
  return Names;
}

ArrayRef<std::pair<Attribute::AttrKind, Fact>> valueAttributeNames() {
  static constexpr std::pair<Attribute::AttrKind, Fact> Names[] = {
      {Attribute::NonNull, Fact::NonNull},
      {Attribute::NoUndef, Fact::NoUndef},
      {Attribute::NoAlias, Fact::NoAlias},
      {Attribute::NoFree, Fact::NoFree},
      {Attribute::Returned, Fact::Returned},
      {Attribute::ByVal, Fact::ByVal},
      {Attribute::StructRet, Fact::StructReturn},
      {Attribute::Writable, Fact::Writable},
      {Attribute::DeadOnUnwind, Fact::DeadOnUnwind},
      {Attribute::DeadOnReturn, Fact::DeadOnReturn},
      {Attribute::AllocatedPointer, Fact::AllocatedPointer},
  };
  return Names;
}

StringRef hintName(const llvm::Metadata *operand) {
  const auto *hint = llvm::dyn_cast_or_null<llvm::MDTuple>(operand);
  const auto *label =
      hint && hint->getNumOperands() ? llvm::dyn_cast_or_null<llvm::MDString>(hint->getOperand(0)) : nullptr;
  return label ? label->getString() : "";
}

} // namespace hone
