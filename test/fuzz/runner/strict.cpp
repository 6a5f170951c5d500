// A wrong `nsw` changes no machine instruction, so running the optimized code as it is would never show it.
// Here each value that may be poison gets a shadow: a bit for each lane that says whether it is. Shadows
// follow the LangRef's rules, as in MemorySanitizer (Stepanov and Serebryany, CGO 2015), but only through
// registers. Poison that leaves them, for memory, a call or a freeze, turns into noise, which then spoils the
// checksum.
#include "strict.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include <array>
#include <cstdio>

namespace hone::fuzz {
namespace {

using namespace llvm;

enum Fault : unsigned {
  UsedPoison,
  Misaligned,
  Overlap,
  DivisionByZero,
  FalseAssumption,
  Unreachable,
  FaultCount
};
constexpr const char *FaultNames[] = {
    "a use of poison",    "a misaligned access", "a memcpy between overlapping bytes",
    "a division by zero", "a false assumption",  "unreachable code"};

/// The instrumented code calls this.
void stopIf(bool happened, Fault fault, const char *function) {
  if (!happened)
    return;
  std::fflush(stdout);
  std::fprintf(stderr, "undefined behaviour in @%s: %s\n", function, FaultNames[fault]);
  std::_Exit(1);
}

bool holdsPoison(const Value *v) {
  const auto *constant = dyn_cast<Constant>(v);
  return constant && (isa<PoisonValue>(constant) || constant->containsPoisonElement());
}

bool hasShadowType(const Value *v) {
  Type *lane = v->getType()->getScalarType();
  return lane->isIntOrPtrTy() || lane->isFloatingPointTy();
}

/// In this class a null shadow stands for "never poison".
class Instrumenter {
public:
  Instrumenter(Function &fn, uint64_t noise) : fn(fn), noise(noise), ir(fn.getContext()) {}

  void run() {
    std::vector<Instruction *> code;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&fn))
      llvm::append_range(code, llvm::make_pointer_range(*block));
    std::vector<PHINode *> phis = shadowPhis(code);
    ir.SetInsertPoint(fn.getEntryBlock().begin());
    for (Argument &argument : fn.args())
      if (!argument.use_empty())
        shadows[&argument] = breaks(&argument, fn.getAttributes().getParamAttrs(argument.getArgNo()));
    for (Instruction *inst : code)
      if (!isa<PHINode, LandingPadInst>(inst))
        visit(*inst);
    for (PHINode *phi : phis)
      for (Use &input : phi->incoming_values()) {
        cast<PHINode>(shadows[phi])->addIncoming(fullShadow(input), phi->getIncomingBlock(input));
        replaceUndefined(input);
      }
  }

private:
  /// Gives an empty shadow to the phis that poison may reach, and returns them.
  std::vector<PHINode *> shadowPhis(ArrayRef<Instruction *> code) {
    SetVector<Instruction *> reached;
    for (Instruction *inst : code)
      if (llvm::any_of(inst->operands(), holdsPoison) || inst->hasPoisonGeneratingAnnotations() ||
          (!isa<CallBase, LoadInst, AllocaInst, PHINode>(inst) && canCreatePoison(cast<Operator>(inst))))
        reached.insert(inst);
    std::vector<PHINode *> phis;
    for (size_t next = 0; next < reached.size(); ++next) {
      Instruction *inst = reached[next];
      for (User *user : inst->users())
        if (!isa<LoadInst, FreezeInst>(user))
          reached.insert(cast<Instruction>(user));
      if (auto *phi = dyn_cast<PHINode>(inst); phi && hasShadowType(phi)) {
        shadows[phi] = PHINode::Create(shadowType(phi), phi->getNumOperands(), "", phi->getIterator());
        phis.push_back(phi);
      }
    }
    return phis;
  }

  void visit(Instruction &inst) {
    if (isa<ReturnInst>(inst) && inst.getParent()->getTerminatingMustTailCall())
      return;
    if (inst.isLifetimeStartOrEnd() || isa<AllocaInst>(inst))
      return fillWithNoise(inst);
    ir.SetInsertPoint(&inst);
    checkOperands(inst);
    Value *shadow = inheritedShadow(inst);
    for (Use &operand : inst.operands())
      replaceUndefined(operand);
    auto *call = dyn_cast<CallInst>(&inst);
    if (inst.isTerminator() || (call && !isa<IntrinsicInst>(call)))
      reportFaults();
    if (inst.isTerminator() || (call && call->isMustTailCall()) || !hasShadowType(&inst))
      return;
    ir.SetInsertPoint(inst.getNextNode());
    shadow = either(shadow, ownShadow(inst));
    shadows[&inst] = shadow;
    if (call ? call->hasRetAttr(Attribute::NoUndef) : inst.hasMetadata(LLVMContext::MD_noundef))
      note(UsedPoison, shadow);
    inst.dropPoisonGeneratingAnnotations(); // or the code generator would fold the checks away
  }

  // Shadows

  static Type *shadowType(Value *v) { return CmpInst::makeCmpResultType(v->getType()); }

  Value *shadowOf(Value *v) {
    if (!holdsPoison(v) || !hasShadowType(v))
      return shadows.lookup(v);
    if (isa<PoisonValue>(v))
      return ConstantInt::getTrue(shadowType(v));
    SmallVector<Constant *> lanes;
    for (Value *lane : cast<Constant>(v)->operands())
      lanes.push_back(ir.getInt1(isa<PoisonValue>(lane)));
    return ConstantVector::get(lanes);
  }

  Value *fullShadow(Value *v) {
    Value *shadow = shadowOf(v);
    return shadow ? shadow : ConstantInt::getFalse(shadowType(v));
  }

  Value *either(Value *a, Value *b) {
    if (auto *constant = dyn_cast_or_null<Constant>(b); !b || (constant && constant->isNullValue()))
      return a;
    if (!a)
      return b;
    if (b->getType()->isVectorTy())
      std::swap(a, b);
    if (auto *vector = dyn_cast<VectorType>(a->getType()); vector && b->getType() != vector)
      b = ir.CreateVectorSplat(vector->getElementCount(), b);
    return ir.CreateOr(a, b);
  }

  /// The lanes that the operands make poison. Operands whose poison is not followed become noise.
  Value *inheritedShadow(Instruction &inst) {
    auto *shuffle = dyn_cast<ShuffleVectorInst>(&inst);
    if (!(shuffle && llvm::is_contained(shuffle->getShuffleMask(), PoisonMaskElem)) &&
        llvm::none_of(inst.operands(), [&](Value *v) { return shadowOf(v); }))
      return nullptr;
    auto operand = [&](unsigned index) { return fullShadow(inst.getOperand(index)); };
    if (shuffle) {
      SmallVector<int> mask;
      SmallVector<Constant *> holes;
      for (int lane : shuffle->getShuffleMask()) {
        mask.push_back(std::max(lane, 0));
        holes.push_back(ir.getInt1(lane == PoisonMaskElem));
      }
      return either(ir.CreateShuffleVector(operand(0), operand(1), mask), ConstantVector::get(holes));
    }
    Value *picked = nullptr;
    if (isa<SelectInst>(inst) && hasShadowType(&inst)) {
      picked = ir.CreateSelect(inst.getOperand(0), operand(1), operand(2));
      return spread(either(shadowOf(inst.getOperand(0)), picked), inst);
    }
    if (isa<ExtractElementInst>(inst))
      picked = ir.CreateExtractElement(operand(0), inst.getOperand(1));
    if (isa<InsertElementInst>(inst))
      picked = ir.CreateInsertElement(operand(0), operand(1), inst.getOperand(2));
    if (picked)
      return spread(either(shadowOf(inst.operands().end()[-1]), picked), inst);
    for (Use &use : inst.operands())
      if (Value *shadow = shadowOf(use)) {
        if (hasShadowType(&inst) && shadow->getType() == shadowType(&inst) && propagatesPoison(use))
          picked = either(picked, shadow);
        else if (!isa<BranchInst, SwitchInst, LoadInst>(inst))
          use.set(scrambled(use, shadow));
      }
    return picked;
  }

  /// A shadow with a lane for each of the result's.
  Value *spread(Value *shadow, Instruction &inst) {
    if (!shadow || shadow->getType() == shadowType(&inst))
      return shadow;
    return ir.CreateVectorSplat(cast<VectorType>(inst.getType())->getElementCount(), shadow);
  }

  /// The lanes that an instruction makes poison from operands that are not.
  Value *ownShadow(Instruction &inst) {
    Value *shadow = isa<FPMathOperator>(inst) ? breaksFloatFlags(inst) : nullptr;
    if (auto *call = dyn_cast<CallInst>(&inst))
      shadow = either(shadow, breaks(call, call->getAttributes().getRetAttrs()));
    if (MDNode *range = inst.getMetadata(LLVMContext::MD_range))
      shadow = either(shadow, isOutside(&inst, getConstantRangeFromMetadata(*range)));
    if (inst.hasMetadata(LLVMContext::MD_nonnull))
      shadow = either(shadow, ir.CreateIsNull(&inst));
    return spread(either(shadow, breaksOwnRules(inst)), inst);
  }

  Value *breaksFloatFlags(Instruction &inst) {
    SmallVector<Value *> tested = {&inst};
    if (isa<BinaryOperator, FCmpInst>(inst))
      llvm::append_range(tested, inst.operand_values());
    Value *shadow = nullptr;
    for (Value *v : tested) {
      if (!v->getType()->isFPOrFPVectorTy())
        continue;
      if (inst.hasNoNaNs())
        shadow = either(shadow, ir.CreateFCmpUNO(v, v));
      if (inst.hasNoInfs())
        shadow = either(shadow, ir.CreateFCmpOEQ(ir.CreateUnaryIntrinsic(Intrinsic::fabs, v),
                                                 ConstantFP::getInfinity(v->getType())));
    }
    return shadow;
  }

  Value *breaksOwnRules(Instruction &inst) {
    if (inst.getNumOperands() == 0)
      return nullptr;
    Value *a = inst.getOperand(0), *b = inst.operands().end()[-1];
    auto differs = [&](Value *restored) { return ir.CreateICmpNE(restored, a); };
    auto reaches = [&](Value *v, uint64_t limit) -> Value * {
      bool fits = isUIntN(v->getType()->getScalarSizeInBits(), limit);
      return fits ? ir.CreateICmpUGE(v, ConstantInt::get(v->getType(), limit)) : nullptr;
    };
    auto wraps = [&](auto unsignedTest, auto signedTest) {
      Value *shadow = inst.hasNoUnsignedWrap() ? unsignedTest() : nullptr;
      return either(shadow, inst.hasNoSignedWrap() ? signedTest() : nullptr);
    };
    auto overflows = [&](Intrinsic::ID id) {
      return [&, id] { return ir.CreateExtractValue(ir.CreateIntrinsic(id, a->getType(), {a, b}), 1); };
    };
    unsigned width = a->getType()->getScalarSizeInBits();
    switch (inst.getOpcode()) {
    case Instruction::Add:
      return wraps(overflows(Intrinsic::uadd_with_overflow), overflows(Intrinsic::sadd_with_overflow));
    case Instruction::Sub:
      return wraps(overflows(Intrinsic::usub_with_overflow), overflows(Intrinsic::ssub_with_overflow));
    case Instruction::Mul:
      return wraps(overflows(Intrinsic::umul_with_overflow), overflows(Intrinsic::smul_with_overflow));
    case Instruction::Shl: {
      Value *loses = wraps([&] { return differs(ir.CreateLShr(&inst, b)); },
                           [&] { return differs(ir.CreateAShr(&inst, b)); });
      return either(loses, reaches(b, width));
    }
    case Instruction::LShr:
    case Instruction::AShr: {
      Value *loses = inst.isExact() ? differs(ir.CreateShl(&inst, b)) : nullptr;
      return either(loses, reaches(b, width));
    }
    case Instruction::UDiv:
    case Instruction::SDiv:
      return inst.isExact() ? differs(ir.CreateMul(&inst, b)) : nullptr;
    case Instruction::Or:
      return inst.hasPoisonGeneratingFlags() ? ir.CreateIsNotNull(ir.CreateAnd(a, b)) : nullptr;
    case Instruction::Trunc:
      return wraps([&] { return differs(ir.CreateZExt(&inst, a->getType())); },
                   [&] { return differs(ir.CreateSExt(&inst, a->getType())); });
    case Instruction::ZExt:
    case Instruction::UIToFP:
      return inst.hasNonNeg() ? ir.CreateIsNeg(a) : nullptr;
    case Instruction::FPToSI:
    case Instruction::FPToUI: {
      Intrinsic::ID id = isa<FPToSIInst>(inst) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat;
      return ir.CreateICmpNE(&inst, ir.CreateIntrinsic(inst.getType(), id, {a}));
    }
    case Instruction::ICmp:
      return inst.hasPoisonGeneratingFlags() && width ? ir.CreateIsNeg(ir.CreateXor(a, b)) : nullptr;
    case Instruction::GetElementPtr: {
      auto &address = cast<GetElementPtrInst>(inst);
      auto *last = dyn_cast<ConstantInt>(b);
      bool mayGoBack = !last || last->isNegative();
      return address.hasNoUnsignedWrap() && mayGoBack && a->getType() == inst.getType()
                 ? ir.CreateICmpULT(&inst, a)
                 : nullptr;
    }
    case Instruction::ExtractElement:
    case Instruction::InsertElement:
      return reaches(b, cast<FixedVectorType>(a->getType())->getNumElements());
    default:
      return breaksIntrinsicFlag(inst);
    }
  }

  Value *breaksIntrinsicFlag(Instruction &inst) {
    auto *call = dyn_cast<IntrinsicInst>(&inst);
    Intrinsic::ID id = call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
    if (!llvm::is_contained({Intrinsic::abs, Intrinsic::ctlz, Intrinsic::cttz}, id) ||
        cast<ConstantInt>(call->getArgOperand(1))->isZero())
      return nullptr;
    return id == Intrinsic::abs ? ir.CreateIsNeg(call) : ir.CreateIsNull(call->getArgOperand(0));
  }

  Value *isOutside(Value *v, const ConstantRange &range) {
    Value *offset = ir.CreateSub(v, ConstantInt::get(v->getType(), range.getLower()));
    return ir.CreateICmpUGE(offset, ConstantInt::get(v->getType(), range.getUpper() - range.getLower()));
  }

  /// The lanes of an argument or a result that its attributes make poison.
  Value *breaks(Value *v, AttributeSet attributes) {
    if (attributes.hasAttribute(Attribute::Range))
      return isOutside(v, attributes.getAttribute(Attribute::Range).getRange());
    return attributes.hasAttribute(Attribute::NonNull) ? ir.CreateIsNull(v) : nullptr;
  }

  // Noise

  /// The constant, with noise for all that is undef or poison in it.
  Constant *defined(Constant *constant) {
    Type *type = constant->getType();
    if (!isa<UndefValue, ConstantAggregate>(constant))
      return constant;
    if (type->isIntegerTy())
      return ConstantInt::get(type, APInt(64, noise | 1).zextOrTrunc(type->getIntegerBitWidth()));
    if (type->isFloatingPointTy())
      return ConstantFP::get(type, static_cast<uint16_t>(noise));
    if (type->isPointerTy())
      return ConstantExpr::getIntToPtr(ir.getInt64(noise), type);
    SmallVector<Constant *> elements;
    unsigned count =
        isa<UndefValue>(constant) ? cast<UndefValue>(constant)->getNumElements() : constant->getNumOperands();
    for (unsigned index = 0; index < count; ++index)
      elements.push_back(defined(constant->getAggregateElement(index)));
    if (auto *record = dyn_cast<StructType>(type))
      return ConstantStruct::get(record, elements);
    return type->isArrayTy() ? ConstantArray::get(cast<ArrayType>(type), elements)
                             : ConstantVector::get(elements);
  }

  void replaceUndefined(Use &use) {
    if (auto *constant = dyn_cast<Constant>(use))
      use.set(defined(constant));
  }

  /// A value that differs from `v` in its poison lanes.
  Value *scrambled(Value *v, Value *shadow) {
    if (auto *constant = dyn_cast<Constant>(v))
      return defined(constant);
    Value *other = defined(PoisonValue::get(v->getType()));
    return ir.CreateSelect(shadow, v->getType()->isIntOrIntVectorTy() ? ir.CreateXor(v, other) : other, v);
  }

  /// A stack slot holds noise when it is made, and when its lifetime starts or ends.
  void fillWithNoise(Instruction &inst) {
    bool isMarker = inst.isLifetimeStartOrEnd();
    ir.SetInsertPoint(inst.getNextNode());
    if (auto *slot = dyn_cast<AllocaInst>(isMarker ? inst.getOperand(0) : &inst)) {
      replaceUndefined(slot->getOperandUse(0));
      if (std::optional<TypeSize> size = slot->getAllocationSize(fn.getDataLayout()))
        ir.CreateMemSet(slot, ir.getInt8(static_cast<uint8_t>(noise)), *size, slot->getAlign());
    }
    if (isMarker)
      inst.eraseFromParent();
  }

  // Undefined behaviour

  void checkOperands(Instruction &inst) {
    if (Value *address = getLoadStorePointerOperand(&inst)) {
      note(UsedPoison, shadowOf(address));
      checkAlignment(address, getLoadStoreAlignment(&inst));
    } else if (inst.isIntDivRem()) {
      checkDivisor(inst.getOperandUse(1));
    } else if (isa<BranchInst, SwitchInst, IndirectBrInst>(inst)) {
      note(UsedPoison, shadowOf(inst.getOperand(0)));
    } else if (isa<UnreachableInst>(inst)) {
      note(Unreachable, ir.getTrue());
    } else if (isa<ReturnInst>(inst) && inst.getNumOperands()) {
      pass(inst.getOperandUse(0), fn.getAttributes().getRetAttrs(), fn.hasRetAttribute(Attribute::NoUndef));
    } else if (auto *call = dyn_cast<CallBase>(&inst)) {
      for (Use &argument : call->args())
        pass(argument, call->getParamAttributes(argument.getOperandNo()),
             call->paramHasAttr(argument.getOperandNo(), Attribute::NoUndef));
      if (isa<AssumeInst>(call))
        note(FalseAssumption, ir.CreateNot(call->getArgOperand(0)));
      if (auto *copy = dyn_cast<MemIntrinsic>(call))
        checkBlockOperation(*copy);
    }
  }

  /// The code generator may move a division above a call that does not return, so the division must not trap.
  void checkDivisor(Use &divisor) {
    note(UsedPoison, shadowOf(divisor));
    if (isa<ConstantInt>(divisor) && !cast<ConstantInt>(divisor)->isZero())
      return;
    Value *isZero = ir.CreateIsNull(divisor);
    note(DivisionByZero, isZero);
    divisor.set(ir.CreateSelect(isZero, ConstantInt::get(divisor->getType(), 1), divisor));
  }

  Value *asInteger(Value *address) { return ir.CreatePtrToInt(address, ir.getInt64Ty()); }

  void checkAlignment(Value *address, Align align) {
    if (address->getPointerAlignment(fn.getDataLayout()) < align)
      note(Misaligned, ir.CreateIsNotNull(ir.CreateAnd(asInteger(address), align.value() - 1)));
  }

  void checkBlockOperation(MemIntrinsic &operation) {
    auto *copy = dyn_cast<MemTransferInst>(&operation);
    if (auto *length = dyn_cast<ConstantInt>(operation.getLength()); length && !length->isZero()) {
      checkAlignment(operation.getRawDest(), operation.getDestAlign().valueOrOne());
      if (copy)
        checkAlignment(copy->getRawSource(), copy->getSourceAlign().valueOrOne());
    }
    if (!isa<MemCpyInst>(operation))
      return;
    Value *gap = ir.CreateSub(asInteger(copy->getRawDest()), asInteger(copy->getRawSource()));
    Value *distance = ir.CreateBinaryIntrinsic(Intrinsic::abs, gap, ir.getFalse());
    Value *length = ir.CreateZExt(copy->getLength(), ir.getInt64Ty());
    note(Overlap, ir.CreateAnd(ir.CreateIsNotNull(gap), ir.CreateICmpULT(distance, length)));
  }

  /// Applies the attributes of an argument or a returned value.
  void pass(Use &use, AttributeSet attributes, bool mustBeDefined) {
    Value *broken = either(nullptr, breaks(use, attributes));
    if (mustBeDefined)
      note(UsedPoison, either(shadowOf(use), broken));
    else if (broken)
      use.set(scrambled(use, broken));
  }

  void note(Fault fault, Value *lanes) {
    if (lanes)
      faults[fault] =
          either(faults[fault], lanes->getType()->isVectorTy() ? ir.CreateOrReduce(lanes) : lanes);
  }

  /// Calls are slow to compile, so faults are reported only where control may leave the block.
  void reportFaults() {
    auto *type = FunctionType::get(ir.getVoidTy(), {ir.getInt32Ty(), ir.getInt32Ty(), ir.getPtrTy()}, false);
    Constant *callee =
        ConstantExpr::getIntToPtr(ir.getInt64(reinterpret_cast<uintptr_t>(&stopIf)), ir.getPtrTy());
    for (auto [fault, happened] : llvm::enumerate(faults))
      if (Value *condition = std::exchange(happened, nullptr)) {
        name = name ? name : ir.CreateGlobalString(fn.getName());
        ir.CreateCall(type, callee, {ir.CreateZExt(condition, ir.getInt32Ty()), ir.getInt32(fault), name});
      }
  }

  Function &fn;
  uint64_t noise;
  IRBuilder<> ir;
  DenseMap<Value *, Value *> shadows;
  std::array<Value *, FaultCount> faults = {}; ///< Whether each has happened since the last report.
  Constant *name = nullptr;
};

} // namespace

void makeStrict(Module &module, uint64_t noise) {
  for (Function &fn : module)
    if (!fn.isDeclaration())
      Instrumenter(fn, noise).run();
}

} // namespace hone::fuzz
