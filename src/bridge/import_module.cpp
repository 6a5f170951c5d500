// Drives import: the data layout, then all globals, so that a body may name any of them, then the bodies.
#include "bridge/import.h"
#include "support/crash_note.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/ProfileSummary.h"

namespace hone {

using llvm::dyn_cast;
using llvm::isa;

namespace {

/// Deeper aggregates are opaque, so whatever follows the members of a type may recurse.
constexpr unsigned MaxTypeDepth = 256;

Linkage decodeLinkage(const llvm::GlobalValue &source) {
  if (source.hasLocalLinkage())
    return Linkage::Internal;
  if (source.hasAvailableExternallyLinkage())
    return Linkage::AvailableExternally;
  if (source.hasLinkOnceLinkage())
    return Linkage::LinkOnce;
  if (source.hasWeakLinkage() || source.hasCommonLinkage())
    return Linkage::Weak;
  // An absolute symbol is like a weak one in that its address may be anything, null included.
  if (source.hasExternalWeakLinkage() || (source.isDeclaration() && source.isAbsoluteSymbolRef()))
    return Linkage::ExternalWeak;
  return source.hasAppendingLinkage() ? Linkage::Appending : Linkage::External;
}

bool hasOnlyDebugInfo(const llvm::GlobalVariable &source) {
  Originals::Attachments attachments;
  source.getAllMetadata(attachments);
  return llvm::all_of(attachments,
                      [](auto attachment) { return attachment.first == llvm::LLVMContext::MD_dbg; });
}

/// Hot counts make up the first 99% of all that ran, and cold ones the last millionth.
void importProfileSummary(const llvm::Module &source, Module &module) {
  constexpr uint32_t HotCutoff = 990000, ColdCutoff = 999999;
  std::unique_ptr<llvm::ProfileSummary> summary(
      llvm::ProfileSummary::getFromMD(source.getProfileSummary(/*IsCS=*/false)));
  if (!summary)
    return;
  for (const llvm::ProfileSummaryEntry &entry : summary->getDetailedSummary()) {
    if (entry.Cutoff >= HotCutoff && !module.hotCount)
      module.hotCount = entry.MinCount;
    // A partial profile does not show that anything is cold.
    if (entry.Cutoff >= ColdCutoff && !module.coldCount && !summary->isPartialProfile())
      module.coldCount = entry.MinCount;
  }
}

} // namespace

void Importer::importModule(Context &context, BodySteps steps) {
  llvm::Module &source = originals.module;
  module.triple = source.getTargetTriple();
  if (auto *flag =
          llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(source.getModuleFlag("nvvm-reflect-ftz")))
    module.reflectedFlushToZero = flag->getLimitedValue();
  originals.implicitExtension = module.names.add("index");
  importLayout();
  importProfileSummary(source, module);
  size_t count = source.size() + source.global_size() + source.alias_size() + source.ifunc_size();
  module.globals.reserve(count);
  globals.reserve(count);
  for (llvm::GlobalValue &value : source.global_values())
    declare(value);

  for (GlobalId id : module.globals.ids()) {
    Global &global = module.globals[id];
    llvm::GlobalValue *value = originals.globals[id];
    if (auto *function = dyn_cast<llvm::Function>(value))
      describeFunction(*function, global);
    else if (auto *variable = dyn_cast<llvm::GlobalVariable>(value))
      describeVariable(*variable, global);
    else
      collectReferences(value->getOperand(0), global.references);
    // The loader binds each name that is not local on its own, perhaps to different code.
    if (auto *alias = dyn_cast<llvm::GlobalAlias>(value); alias && alias->isDSOLocal())
      if (auto *target = dyn_cast<llvm::GlobalObject>(alias->getAliasee()); target && target->isDSOLocal())
        global.aliasee = global.references[0];
  }

  for (llvm::Function &function : source) {
    if (function.isDeclaration())
      continue;
    CrashNote note("(import)", function.getName());
    if (steps.load)
      steps.load(function);
    // In a loop of their own, the cache misses of these look-ups overlap.
    if (steps.check || steps.free)
      detachedTags.takeFrom(function);
    if (steps.check)
      steps.check(function);
    GlobalId id = global(&function);
    module.globals[id].hasDebugInfo = function.getSubprogram() != nullptr;
    if (std::optional<llvm::Function::ProfileCount> entries = function.getEntryCount())
      module.globals[id].entryCount = entries->getCount();
    StringRef obstacle = importBody(function, id);
    context.count(obstacle.empty() ? "import.functions" : "import.functions-left-out");
    if (obstacle.empty() && steps.free && !function.hasOptNone()) {
      emptyBody(function);
      module.globals[id].body->markChanged();
    } else {
      detachedTags.putBack();
    }
    if (obstacle.empty())
      continue;
    for (const llvm::Instruction &inst : llvm::instructions(function))
      for (const llvm::Value *operand : inst.operands())
        collectReferences(operand, module.globals[id].references);
    if (context.wantsRemarks)
      context.remarks.push_back({Remark::Kind::Missed, "import", "LeftOut", id, SourceLoc(),
                                 (function.getName() + " is not optimized: it uses " + obstacle).str()});
  }
}

void Importer::importLayout() {
  TypeTable &table = module.types;
  table.bigEndian = layout.isBigEndian();
  table.allocaAddressSpace = layout.getAllocaAddrSpace();
  for (unsigned width = 1; width <= std::min(layout.getLargestLegalIntTypeSizeInBits(), Type::MaxWidth);
       ++width)
    if (layout.isLegalInteger(width))
      table.legalIntegers.push_back(width);
  if (auto *pointer = llvm::PointerType::get(originals.module.getContext(), 0); type(pointer).isPointer())
    plainPointer = pointer;
  type(llvm::PointerType::get(originals.module.getContext(), table.allocaAddressSpace));
}

Type Importer::type(llvm::Type *source) {
  if (source->isIntegerTy() && source->getIntegerBitWidth() <= Type::MaxWidth)
    return Type::integer(source->getIntegerBitWidth());
  if (source == plainPointer)
    return Type::pointer();
  if (source->isVoidTy())
    return {};
  if (auto known = types.find(source); known != types.end())
    return known->second;
  Type result = decodeType(source);
  return types[source] = result;
}

Type Importer::decodeType(llvm::Type *source) {
  switch (source->getTypeID()) {
  case llvm::Type::HalfTyID:
    return Type::floating(FloatFormat::Half);
  case llvm::Type::BFloatTyID:
    return Type::floating(FloatFormat::BFloat);
  case llvm::Type::FloatTyID:
    return Type::floating(FloatFormat::Single);
  case llvm::Type::DoubleTyID:
    return Type::floating(FloatFormat::Double);
  case llvm::Type::X86_FP80TyID:
    return Type::floating(FloatFormat::X87);
  case llvm::Type::FP128TyID:
    return Type::floating(FloatFormat::Quad);
  case llvm::Type::PPC_FP128TyID:
    return Type::floating(FloatFormat::DoubleDouble);
  case llvm::Type::PointerTyID: {
    unsigned space = source->getPointerAddressSpace();
    if (space > Type::MaxAddressSpace || layout.getIndexSizeInBits(space) > 64)
      break;
    module.types.addPointerLayout({space, layout.getPointerSizeInBits(space),
                                   layout.getIndexSizeInBits(space),
                                   !layout.isNonIntegralAddressSpace(space)});
    return Type::pointer(space);
  }
  case llvm::Type::FixedVectorTyID: {
    unsigned lanes = llvm::cast<llvm::FixedVectorType>(source)->getNumElements();
    Type element = type(source->getScalarType());
    if (lanes > Type::MaxLanes || !element.isPrimitive())
      break;
    return Type::vector(element, lanes);
  }
  case llvm::Type::StructTyID:
  case llvm::Type::ArrayTyID:
    if (source->isSized() && !source->isScalableTy() && depthOf(source) <= MaxTypeDepth)
      return addTableType(source, source->isStructTy() ? Type::Kind::Struct : Type::Kind::Array);
    break;
  default:
    break;
  }
  return addTableType(source, Type::Kind::Opaque);
}

/// How many aggregates lie inside each other in this one, itself included.
unsigned Importer::depthOf(llvm::Type *aggregate) {
  for (SmallVector<llvm::Type *, 8> pending = {aggregate}; !pending.empty();) {
    llvm::Type *outer = pending.back();
    size_t waiting = pending.size();
    unsigned deepest = 0;
    if (!depths.contains(outer)) {
      for (llvm::Type *member : outer->subtypes()) {
        unsigned known = member->isAggregateType() ? depths.lookup(member) : 0;
        if (known == 0 && member->isAggregateType())
          pending.push_back(member);
        deepest = std::max(deepest, known);
      }
    }
    if (pending.size() == waiting)
      depths.try_emplace(pending.pop_back_val(), deepest + 1);
  }
  return depths.lookup(aggregate);
}

Type Importer::addTableType(llvm::Type *source, Type::Kind kind) {
  TypeTable::Entry entry;
  if (source->isSized() && !source->isScalableTy())
    entry.size = layout.getTypeAllocSize(source);
  if (kind == Type::Kind::Struct) {
    auto *record = llvm::cast<llvm::StructType>(source);
    entry.count = record->getNumElements();
    for (auto [index, field] : llvm::enumerate(record->elements()))
      entry.members.push_back({type(field), layout.getStructLayout(record)->getElementOffset(index)});
  } else if (kind == Type::Kind::Array) {
    entry.count = source->getArrayNumElements();
    llvm::Type *element = source->getArrayElementType();
    entry.members.push_back({type(element), layout.getTypeAllocSize(element)});
  }
  originals.tableTypes.push_back(source);
  return module.types.add(kind, std::move(entry));
}

Type Importer::storageType(llvm::Type *source) {
  Type plain = type(source);
  if (!plain.isPrimitive() || module.types.size(plain) == layout.getTypeAllocSize(source))
    return plain;
  Type &padded = paddedTypes[source];
  if (padded.isVoid())
    padded = addTableType(source, Type::Kind::Opaque);
  return padded;
}

SignatureId Importer::signature(llvm::FunctionType *source) {
  SignatureId &id = signatures[source];
  if (!id) {
    Signature decoded = {type(source->getReturnType()), {}, source->isVarArg()};
    for (llvm::Type *param : source->params())
      decoded.params.push_back(type(param));
    originals.signatures.add(source);
    id = module.signatures.add(std::move(decoded));
  }
  return id;
}

NameId Importer::name(const llvm::Value &source) {
  return source.hasName() ? module.names.add(source.getName().copy(originals.strings)) : NameId();
}

void Importer::declare(llvm::GlobalValue &source) {
  Global global;
  global.name = source.getName();
  global.kind = isa<llvm::Function>(source)         ? Global::Kind::Function
                : isa<llvm::GlobalVariable>(source) ? Global::Kind::Variable
                                                    : Global::Kind::Alias;
  global.linkage = decodeLinkage(source);
  global.type = type(source.getType());
  global.align = source.getPointerAlignment(layout);
  global.isDeclaration = source.isDeclaration();
  global.isInterposable = source.isInterposable();
  global.isExact = source.hasExactDefinition();
  global.hasUnnamedAddress = source.hasGlobalUnnamedAddr();
  global.isThreadLocal = source.isThreadLocal();
  if (const llvm::Comdat *comdat = source.getComdat())
    global.comdat = comdats.try_emplace(comdat, comdats.size() + 1).first->second;
  originals.globals.add(&source);
  globals[&source] = module.globals.add(std::move(global));
}

void Importer::describeFunction(llvm::Function &source, Global &global) {
  global.signature = signature(source.getFunctionType());
  global.callingConv = source.getCallingConv();
  global.isIntrinsic = source.isIntrinsic();
  global.isKernel = source.hasKernelCallingConv();
  global.attributes = attributes(source.getAttributes());
  if (source.isDeclaration())
    return;
  auto [set, subtarget] = settings(source.getAttributes().getFnAttrs());
  global.attributeSets = {set};
  global.subtarget = subtarget;
  if (source.hasPersonalityFn())
    global.personality = carry(source.getPersonalityFn());
  for (const llvm::Value *operand : source.operands())
    collectReferences(operand, global.references);
}

void Importer::describeVariable(llvm::GlobalVariable &source, Global &global) {
  llvm::Type *contents = source.getValueType();
  if (contents->isSized() && !contents->isScalableTy())
    global.size = layout.getTypeAllocSize(contents);
  global.isConstant = source.isConstant();
  global.startsAsInitialized = source.hasDefinitiveInitializer();
  global.hasKnownContents = global.isConstant && global.startsAsInitialized;
  global.isPlainData = !source.hasSection() && !source.hasPartition() && !source.hasAttributes() &&
                       !source.hasSanitizerMetadata() && !source.getCodeModel() && hasOnlyDebugInfo(source);
  if (source.hasInitializer())
    addPieces(source.getInitializer(), 0, global);
}

void Importer::addPieces(llvm::Constant *source, uint64_t offset, Global &global) {
  if (source->isNullValue())
    return;
  llvm::Type *whole = source->getType();
  if (Type aggregate = type(whole);
      isa<llvm::ConstantStruct, llvm::ConstantArray>(source) && aggregate.isAggregate()) {
    for (auto [index, member] : llvm::enumerate(source->operand_values()))
      addPieces(llvm::cast<llvm::Constant>(member), offset + module.types.member(aggregate, index).offset,
                global);
    return;
  }
  if (Type vector = type(whole); isa<llvm::ConstantVector>(source) && vector.isVector() &&
                                 module.types.bitSize(vector.scalar()) % 8 == 0) {
    for (auto [index, lane] : llvm::enumerate(source->operand_values()))
      addPieces(llvm::cast<llvm::Constant>(lane), offset + index * module.types.size(vector.scalar()),
                global);
    return;
  }
  Piece piece = {.kind = Piece::Kind::Bits, .type = type(whole), .offset = offset};
  piece.size = module.types.size(piece.type);
  bool fitsBits = !whole->isVectorTy() && piece.size <= sizeof piece.bits;
  auto *sequence = dyn_cast<llvm::ConstantDataSequential>(source);
  if (sequence && sequence->getRawDataValues().size() == piece.size) {
    piece.kind = Piece::Kind::Data;
    piece.type = type(sequence->getElementType());
    piece.data = sequence->getRawDataValues().data();
  } else if (isa<llvm::UndefValue>(source)) {
    piece.kind = Piece::Kind::Undef;
  } else if (auto *integer = dyn_cast<llvm::ConstantInt>(source); integer && fitsBits) {
    piece.bits = integer->getZExtValue();
  } else if (auto *real = dyn_cast<llvm::ConstantFP>(source); real && fitsBits) {
    piece.bits = real->getValue().bitcastToAPInt().getZExtValue();
  } else if (auto target = address(source)) {
    piece.kind = Piece::Kind::Address;
    std::tie(piece.global, piece.bits) = *target;
    if (piece.global)
      global.references.push_back(piece.global);
  } else {
    piece.kind = Piece::Kind::Carried;
    piece.bits = carry(source).index;
    global.references.append(module.carried[CarriedId(piece.bits)].references);
  }
  global.initializer.push_back(piece);
}

std::optional<std::pair<GlobalId, int64_t>> Importer::address(const llvm::Constant *source) {
  if (!type(source->getType()).isPointer())
    return std::nullopt;
  APInt offset(layout.getIndexTypeSizeInBits(source->getType()), 0);
  while (const auto *step = dyn_cast<llvm::GEPOperator>(source)) {
    if (!step->accumulateConstantOffset(layout, offset))
      return std::nullopt;
    source = llvm::cast<llvm::Constant>(step->getPointerOperand());
  }
  if (const auto *base = dyn_cast<llvm::GlobalValue>(source); base && offset.isSignedIntN(32))
    return std::pair(global(base), offset.getSExtValue());
  const auto *cast = dyn_cast<llvm::ConstantExpr>(source);
  if (cast && cast->getOpcode() == llvm::Instruction::IntToPtr && offset.isZero())
    if (const auto *number = dyn_cast<llvm::ConstantInt>(cast->getOperand(0));
        number && number->getBitWidth() <= 64)
      return std::pair(GlobalId(), static_cast<int64_t>(number->getZExtValue()));
  return std::nullopt;
}

CarriedId Importer::carry(llvm::Value *source) {
  CarriedId &id = carried[source];
  if (!id) {
    CarriedConstant constant;
    collectReferences(source, constant.references);
    if (isa<llvm::ConstantExpr>(source) && source->getType()->isPointerTy()) {
      APInt offset(layout.getIndexTypeSizeInBits(source->getType()), 0);
      const auto *base =
          dyn_cast<llvm::GlobalVariable>(source->stripAndAccumulateInBoundsConstantOffsets(layout, offset));
      if (base && base->getType() != source->getType() && offset.isSignedIntN(32))
        constant.castFrom = {global(base), static_cast<int32_t>(offset.getSExtValue())};
    }
    if (auto *assembly = dyn_cast<llvm::InlineAsm>(source))
      constant.hasSideEffects = assembly->hasSideEffects();
    originals.carried.add(source);
    id = module.carried.add(std::move(constant));
  }
  return id;
}

void Importer::collectReferences(const llvm::Value *source, SmallVectorImpl<GlobalId> &into) {
  llvm::SmallPtrSet<const llvm::Value *, 8> seen;
  for (SmallVector<const llvm::Value *, 8> pending = {source}; !pending.empty();) {
    const auto *constant = dyn_cast<llvm::Constant>(pending.pop_back_val());
    if (!constant || !seen.insert(constant).second)
      continue;
    if (const auto *named = dyn_cast<llvm::GlobalValue>(constant))
      into.push_back(global(named));
    else if (const auto *label = dyn_cast<llvm::BlockAddress>(constant))
      into.push_back(global(label->getFunction()));
    else
      llvm::append_range(pending, constant->operand_values());
  }
}

} // namespace hone
