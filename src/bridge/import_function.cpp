// Imports a function's body. Blocks are visited in reverse post-order, so only phis and debug records can
// name a value that is not there yet, and unreachable code never enters hone.
#include "bridge/import.h"
#include "bridge/vocabulary.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace hone {

using llvm::cast;
using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;
using llvm::LLVMContext;

namespace {

/// Constant aggregates with more members than this are carried whole.
constexpr uint64_t MaxConstantMembers = 256;

/// Intrinsics whose meaning depends on the shape of the function around them.
bool pinsFunctionShape(const llvm::Function &intrinsic) {
  static constexpr StringRef Prefixes[] = {"llvm.coro.",
                                           "llvm.localescape",
                                           "llvm.experimental.deoptimize",
                                           "llvm.experimental.gc.",
                                           "llvm.gc",
                                           "llvm.seh.",
                                           "llvm.eh.sjlj.",
                                           "llvm.call.preallocated.",
                                           "llvm.callbr.",
                                           "llvm.amdgcn.cs.chain"};
  return llvm::any_of(Prefixes, [&](StringRef prefix) { return intrinsic.getName().starts_with(prefix); });
}

/// The stack slot of the variable, if the record is a #dbg_assign and the slot has one too.
llvm::AllocaInst *trackedSlot(const llvm::DbgVariableRecord &record) {
  if (!record.isDbgAssign() || record.isKillAddress())
    return nullptr;
  auto *slot = dyn_cast<llvm::AllocaInst>(record.getAddress()->stripInBoundsOffsets());
  return slot && slot->hasMetadata(LLVMContext::MD_DIAssignID) ? slot : nullptr;
}

class BodyImporter {
public:
  BodyImporter(Importer &importer, llvm::Function &source, Function &fn)
      : importer(importer), source(source), fn(fn), values(importer.values), attachments(importer, fn) {}

  StringRef run() {
    if (source.hasGC())
      return "a garbage collector";
    if (source.isPresplitCoroutine())
      return "coroutine intrinsics";
    for (llvm::Argument &argument : source.args()) {
      if (argument.hasSwiftErrorAttr() || argument.hasInAllocaAttr() || argument.hasPreallocatedAttr())
        return "swifterror, inalloca or preallocated arguments";
      fn.setName(fn.argument(argument.getArgNo()), importer.name(argument));
    }
    addBlocks();
    for (llvm::BasicBlock *block : order) {
      importBlock(*block);
      if (!obstacle.empty())
        return obstacle;
    }
    fillPhis();
    attachments.importLoopHints();
    for (auto [record, before] : records)
      importRecord(*record, before);
    fn.markUnchanged();
    if (order.size() != source.size() && !source.hasOptNone())
      fn.markChanged();
    return obstacle;
  }

private:
  Block blockOf(const llvm::BasicBlock *block) const { return blocks[block->getNumber()]; }

  void addBlocks() {
    blocks.resize(source.getMaxBlockNumber());
    SmallVector<std::pair<llvm::BasicBlock *, unsigned>, 32> stack;
    auto open = [&](llvm::BasicBlock *block) {
      if (!std::exchange(blocks[block->getNumber()], fn.entry()))
        stack.emplace_back(block, block->getTerminator()->getNumSuccessors());
    };
    for (open(&source.getEntryBlock()); !stack.empty();) {
      auto &[block, successorsLeft] = stack.back();
      if (successorsLeft != 0)
        open(block->getTerminator()->getSuccessor(--successorsLeft));
      else
        order.push_back(stack.pop_back_val().first);
    }
    std::reverse(order.begin(), order.end());

    size_t instructions = 0;
    for (llvm::BasicBlock *block : order)
      instructions += block->size();
    fn.reserve(source.arg_size() + instructions + instructions / 4 + 8, 2 * instructions, order.size());
    values.clear();
    values.reserve(instructions);
    for (llvm::BasicBlock *block : order) {
      Block b = blocks[block->getNumber()] = block == order.front() ? fn.entry() : fn.addBlock();
      fn.setName(b, importer.name(*block));
      if (block->hasAddressTaken())
        fn.setLabel(b, importer.originals.labels.add(block));
    }
  }

  Value value(llvm::Value *from) {
    if (auto *argument = dyn_cast<llvm::Argument>(from))
      return fn.argument(argument->getArgNo());
    if (isa<Instruction>(from))
      return values.lookup(from);
    if (Value known = values.lookup(from))
      return known;
    Value result = constant(from);
    return values[from] = result;
  }

  Value constant(llvm::Value *from) {
    Type type = importer.type(from->getType());
    auto *known = dyn_cast<llvm::Constant>(from);
    if (auto *wrapped = dyn_cast<llvm::MetadataAsValue>(from))
      if (isa<llvm::ValueAsMetadata, llvm::DIArgList>(wrapped->getMetadata()))
        obstacle = "values wrapped in metadata";
    if (!known || from->getType()->isTokenTy())
      return fn.constCarried(type, importer.carry(from));
    if (isa<llvm::UndefValue>(known))
      return isa<llvm::PoisonValue>(known) ? fn.poison(type) : fn.undef(type);
    if (auto *integer = dyn_cast<llvm::ConstantInt>(known); integer && type.isPrimitive())
      return fn.constInt(type, integer->getValue());
    if (auto *real = dyn_cast<llvm::ConstantFP>(known); real && type.isPrimitive())
      return fn.constFloat(type, real->getValue().bitcastToAPInt());
    if (known->isNullValue())
      return fn.zero(type);
    if (auto address = importer.address(known)) {
      auto [global, offset] = *address;
      return global ? fn.constGlobal(global, offset) : fn.constAddress(type, offset);
    }
    // rustc keeps small integers in pointers, and leaves the way back unfolded.
    if (auto *cast = dyn_cast<llvm::ConstantExpr>(known);
        cast && cast->getOpcode() == Instruction::PtrToInt && type.isInteger())
      if (Value pointer = value(cast->getOperand(0));
          fn.is(pointer, Op::Address) && fn.types().pointerLayout(fn.type(pointer)).integral)
        return fn.constInt(type, APInt(64, fn.operation(pointer).payload).zextOrTrunc(type.width()));
    if (isa<llvm::ConstantAggregate, llvm::ConstantDataSequential>(known) && !type.isOpaque()) {
      uint64_t count = type.isVector() ? type.lanes() : fn.types().memberCount(type);
      if (type.isVector() || count <= MaxConstantMembers) {
        SmallVector<Value, 8> members;
        for (unsigned index = 0; index < count; ++index)
          members.push_back(value(known->getAggregateElement(index)));
        return fn.constAggregate(type, members);
      }
    }
    return fn.constCarried(type, importer.carry(from));
  }

  void importBlock(llvm::BasicBlock &block) {
    current = blockOf(&block);
    end = fn.terminator(current);
    size_t placedRecords = records.size();
    ArrayRef tags = importer.detachedTags.tags;
    if (!tags.empty())
      tags = tags.drop_front(importer.detachedTags.firstOfBlock[block.getNumber()]);
    for (Instruction &inst : block) {
      if (inst.hasDbgRecords())
        for (llvm::DbgRecord &record : inst.getDbgRecordRange())
          records.emplace_back(&record, end);
      loc = location(inst.getDebugLoc());
      firstMade = {};
      if (inst.getType()->isTokenTy() || inst.isEHPad() != isa<llvm::LandingPadInst>(inst))
        obstacle = "tokens or funclets";
      if (!obstacle.empty())
        return;
      Value result = translate(inst);
      if (!inst.use_empty() || inst.isUsedByMetadata())
        values[&inst] = result;
      if (!firstMade)
        continue;
      for (; placedRecords < records.size(); ++placedRecords)
        records[placedRecords].second = firstMade;
      if (inst.hasName())
        fn.setName(result, importer.name(inst));
      if (!tags.empty() && tags.front().first == &inst)
        attachments.importTag(tags.consume_front().second, result);
      if (inst.hasMetadataOtherThanDebugLoc())
        attachments.importAll(inst, result);
      if (fn.is(result, Op::TailCall))
        return;
    }
  }

  Value make(const Operation &operation, ArrayRef<Value> operands) {
    Value inst = end;
    if (isTerminator(operation.op)) {
      fn.setTerminator(current, operation, operands);
      fn.setLoc(end, loc);
    } else {
      inst = fn.insert(operation, operands, end, loc);
    }
    if (!firstMade)
      firstMade = inst;
    return inst;
  }

  /// Makes `operation` with the first `count` operands of `inst`, and with its edges.
  Value makeLike(Instruction &inst, const Operation &operation, unsigned count) {
    SmallVector<Value, 8> operands;
    for (unsigned index = 0; index < count; ++index)
      operands.push_back(value(inst.getOperand(index)));
    return withEdges(inst, make(operation, operands));
  }

  Value withEdges(Instruction &inst, Value made) {
    if (inst.isTerminator())
      for (unsigned index = 0, count = inst.getNumSuccessors(); index < count; ++index)
        fn.addEdge(current, blockOf(inst.getSuccessor(index)));
    return made;
  }

  static bool hasScalableStep(llvm::GetElementPtrInst &gep) {
    llvm::Type *source = gep.getSourceElementType();
    if (!source->isScalableTy())
      return false;
    // Only the step over a whole scalable vector has a stride that is not known.
    auto *first = gep.hasIndices() ? dyn_cast<llvm::ConstantInt>(gep.getOperand(1)) : nullptr;
    return !source->isVectorTy() || !first || !first->isZero();
  }

  /// Whether hone models the types of the result and of the first `count` operands.
  bool isModelled(Instruction &inst, unsigned count) {
    auto modelled = [&](llvm::Value *v) { return !importer.type(v->getType()).isOpaque(); };
    return modelled(&inst) && std::all_of(inst.value_op_begin(), inst.value_op_begin() + count, modelled);
  }

  Value translate(Instruction &inst) {
    Operation operation = {opOfInstruction(inst.getOpcode()), 0, decodeFlags(inst),
                           importer.type(inst.getType())};
    auto as = [&](Op op) {
      operation.op = op;
      return operation;
    };
    switch (inst.getOpcode()) {
    case Instruction::PHI:
      phis.emplace_back(cast<llvm::PHINode>(&inst), firstMade = fn.addPhi(current, operation.type));
      fn.setFlags(firstMade, operation.flags);
      fn.setLoc(firstMade, loc);
      return firstMade;
    case Instruction::Alloca: {
      auto &slot = cast<llvm::AllocaInst>(inst);
      if (slot.isSwiftError() || slot.isUsedWithInAlloca() || operation.type.isOpaque())
        obstacle = "a swifterror, inalloca or unmodelled alloca";
      Allocation allocation = {importer.storageType(slot.getAllocatedType()), slot.getAlign()};
      return makeLike(inst, Operation::allocating(operation.type, allocation), 1);
    }
    case Instruction::Load:
    case Instruction::Store:
    case Instruction::AtomicRMW:
    case Instruction::AtomicCmpXchg:
    case Instruction::Fence:
      // Moving a value between memory and registers takes no knowledge of its type.
      if (llvm::Value *address = llvm::getLoadStorePointerOperand(&inst);
          address ? importer.type(address->getType()).isPointer() : isModelled(inst, inst.getNumOperands()))
        return translateAccess(inst, operation.type);
      return opaque(inst);
    case Instruction::GetElementPtr:
      return translateAddress(cast<llvm::GetElementPtrInst>(inst), operation);
    case Instruction::ExtractValue:
    case Instruction::InsertValue:
      return importer.type(inst.getOperand(0)->getType()).isOpaque() ? opaque(inst) : translateMember(inst);
    case Instruction::Call:
    case Instruction::Invoke:
    case Instruction::CallBr:
      return translateCall(cast<llvm::CallBase>(inst), operation);
    case Instruction::LandingPad:
      operation.detail = cast<llvm::LandingPadInst>(inst).isCleanup();
      return makeLike(inst, as(Op::LandingPad), inst.getNumOperands());
    case Instruction::Br:
      return inst.getNumSuccessors() == 1 ? makeLike(inst, as(Op::Jump), 0)
                                          : makeLike(inst, as(Op::Branch), 1);
    case Instruction::Switch: {
      if (!isModelled(inst, 1))
        obstacle = "a switch on a huge integer";
      SmallVector<Value, 16> operands = {value(inst.getOperand(0))};
      for (auto &entry : cast<llvm::SwitchInst>(inst).cases())
        operands.push_back(value(entry.getCaseValue()));
      return withEdges(inst, make(as(Op::Switch), operands));
    }
    case Instruction::IndirectBr:
      return makeLike(inst, as(Op::IndirectBr), 1);
    case Instruction::Ret:
      return makeLike(inst, as(Op::Return), inst.getNumOperands());
    case Instruction::Resume:
      return makeLike(inst, as(Op::Resume), 1);
    case Instruction::Unreachable:
      return makeLike(inst, as(Op::Unreachable), 0);
    case Instruction::ICmp:
      operation.detail = static_cast<uint8_t>(decodeIntPredicate(cast<llvm::ICmpInst>(inst).getPredicate()));
      break;
    case Instruction::FCmp:
      operation.detail = cast<llvm::FCmpInst>(inst).getPredicate();
      break;
    default:
      break;
    }
    if (operation.op == Op::None || !isModelled(inst, inst.getNumOperands()))
      return opaque(inst);
    if (auto *shuffle = dyn_cast<llvm::ShuffleVectorInst>(&inst))
      return make(operation, {value(inst.getOperand(0)), value(inst.getOperand(1)),
                              value(shuffle->getShuffleMaskForBitcode())});
    return makeLike(inst, operation, inst.getNumOperands());
  }

  Value opaque(Instruction &inst) {
    if (inst.isTerminator()) {
      obstacle = "tokens or funclets";
      return {};
    }
    Instruction *pattern = inst.clone();
    pattern->dropUnknownNonDebugMetadata();
    pattern->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
    pattern->setDebugLoc({});
    pattern->clearSubclassOptionalData();
    for (llvm::Use &operand : pattern->operands())
      if (!isa<llvm::Constant>(operand))
        operand.set(llvm::PoisonValue::get(operand->getType()));
    OpaqueId id = importer.originals.opaque.add(llvm::unique_value(pattern));
    Op op = inst.mayReadOrWriteMemory() || inst.isIntDivRem() ? Op::Opaque : Op::OpaquePure;
    return makeLike(inst, {op, 0, decodeFlags(inst), importer.type(inst.getType()), id.index},
                    inst.getNumOperands());
  }

  Value translateAccess(Instruction &inst, Type type) {
    Access access;
    access.isVolatile = inst.isVolatile();
    auto take = [&](const auto &from) {
      access.ordering = static_cast<uint8_t>(from.getOrdering());
      access.syncScope = from.getSyncScopeID();
    };
    if (auto *load = dyn_cast<llvm::LoadInst>(&inst)) {
      take(*load);
      access.align = load->getAlign();
      return make(Operation::accessing(Op::Load, type, access), value(load->getPointerOperand()));
    }
    if (auto *store = dyn_cast<llvm::StoreInst>(&inst)) {
      take(*store);
      access.align = store->getAlign();
      return make(Operation::accessing(Op::Store, type, access),
                  {value(store->getPointerOperand()), value(store->getValueOperand())});
    }
    if (auto *update = dyn_cast<llvm::AtomicRMWInst>(&inst)) {
      take(*update);
      access.align = update->getAlign();
      Operation operation = Operation::accessing(Op::AtomicRmw, type, access);
      operation.detail = update->getOperation();
      return makeLike(inst, operation, 2);
    }
    if (auto *exchange = dyn_cast<llvm::AtomicCmpXchgInst>(&inst)) {
      access.ordering = static_cast<uint8_t>(exchange->getSuccessOrdering());
      access.failureOrdering = static_cast<uint8_t>(exchange->getFailureOrdering());
      access.syncScope = exchange->getSyncScopeID();
      access.isWeak = exchange->isWeak();
      access.align = exchange->getAlign();
      return makeLike(inst, Operation::accessing(Op::CmpXchg, type, access), 3);
    }
    take(cast<llvm::FenceInst>(inst));
    return make(Operation::accessing(Op::Fence, type, access), {});
  }

  /// A `PtrAdd` for each variable index and for each run of constant ones. LLVM's flags speak of each partial
  /// sum in order, so every step keeps them.
  Value translateAddress(llvm::GetElementPtrInst &gep, const Operation &operation) {
    if (!operation.type.isPointer() || hasScalableStep(gep) || !isModelled(gep, gep.getNumOperands()))
      return opaque(gep);
    Type indexType = fn.types().indexType(operation.type);
    Value address = value(gep.getPointerOperand());
    uint64_t offset = 0;
    auto flushOffset = [&] {
      if (uint64_t bytes = std::exchange(offset, 0))
        address = make(Operation::ptrAdd(operation.type, 1, operation.flags),
                       {address, fn.constInt(indexType, bytes)});
    };
    for (auto step = llvm::gep_type_begin(gep), last = llvm::gep_type_end(gep); step != last; ++step) {
      auto *number = dyn_cast<llvm::ConstantInt>(step.getOperand());
      if (llvm::StructType *record = step.getStructTypeOrNull()) {
        offset += importer.layout.getStructLayout(record)->getElementOffset(number->getZExtValue());
      } else if (number && number->isZero()) {
        continue;
      } else if (uint64_t stride = step.getSequentialElementStride(importer.layout); number) {
        offset += number->getValue().sextOrTrunc(64).getZExtValue() * stride;
      } else if (stride != 0) {
        flushOffset();
        Value index = value(step.getOperand());
        if (unsigned width = fn.type(index).width(); width != indexType.width()) {
          index = make(Operation::of(width < indexType.width() ? Op::SExt : Op::Trunc, indexType), index);
          fn.setName(index, importer.originals.implicitExtension);
        }
        address = make(Operation::ptrAdd(operation.type, stride, operation.flags), {address, index});
      }
    }
    flushOffset();
    return address;
  }

  /// One step for each index.
  Value translateMember(Instruction &inst) {
    auto *insert = dyn_cast<llvm::InsertValueInst>(&inst);
    ArrayRef<unsigned> path = insert ? insert->getIndices() : cast<llvm::ExtractValueInst>(inst).getIndices();
    SmallVector<Value, 4> levels = {value(inst.getOperand(0))};
    for (unsigned member : path.drop_back(insert ? 1 : 0)) {
      Type type = fn.types().member(fn.type(levels.back()), member).type;
      levels.push_back(make(Operation::onMember(Op::ExtractValue, type, member), levels.back()));
    }
    if (!insert)
      return levels.back();
    Value result = value(insert->getInsertedValueOperand());
    for (auto [level, member] : llvm::reverse(llvm::zip(levels, path)))
      result = make(Operation::onMember(Op::InsertValue, fn.type(level), member), {level, result});
    return result;
  }

  Value translateCall(llvm::CallBase &call, Operation operation) {
    if (llvm::Function *callee = call.getCalledFunction(); callee && callee->isIntrinsic()) {
      if (Value modelled = translateIntrinsic(call, operation))
        return modelled;
      if (pinsFunctionShape(*callee))
        obstacle = callee->getName();
      // No attribute says that an argument makes it so.
      if (call.isVolatile())
        obstacle = "a volatile intrinsic that hone does not model";
    }
    if (call.hasOperandBundles() && call.getOperandBundle(LLVMContext::OB_ptrauth))
      obstacle = "pointer authentication";
    operation.op = isa<llvm::InvokeInst>(call)   ? Op::Invoke
                   : isa<llvm::CallBrInst>(call) ? Op::CallBr
                                                 : Op::Call;
    if (auto *plain = dyn_cast<llvm::CallInst>(&call)) {
      TailKind kind = plain->isNoTailCall() ? TailKind::NoTail
                      : plain->isTailCall() ? TailKind::Tail
                                            : TailKind::None;
      operation.detail = static_cast<uint8_t>(kind);
      if (plain->isMustTailCall())
        operation = Operation::of(Op::TailCall, {}, operation.flags);
    }
    operation.flags |= Flag::SiteFacts;
    operation.payload = importer.callSite(call).index;
    SmallVector<Value, 8> operands;
    for (llvm::Value *operand : call.data_ops())
      operands.push_back(value(operand));
    operands.push_back(value(call.getCalledOperand()));
    return withEdges(call, make(operation, operands));
  }

  /// None if the intrinsic is to stay an ordinary call.
  Value translateIntrinsic(llvm::CallBase &call, Operation operation) {
    operation.op = opOfIntrinsic(call.getIntrinsicID());
    if (operation.op == Op::None || call.isTerminator() || call.hasOperandBundles() || call.isMustTailCall())
      return {};
    if (operation.op == Op::ScopeDecl) {
      Value declaration = make(operation, {});
      fn.setScopes(declaration,
                   attachments.scopes(cast<llvm::NoAliasScopeDeclInst>(call).getScopeList(), nullptr));
      return declaration;
    }
    if (!isModelled(call, call.arg_size()) || (operation.type.isFloatOrVector() && call.isStrictFP()))
      return {};
    if (!isMemIntrinsic(operation.op))
      return makeLike(call, operation, call.arg_size());
    Access access;
    access.isVolatile = call.isVolatile();
    access.align = call.getParamAlign(0).valueOrOne();
    access.sourceAlign = call.getParamAlign(1).valueOrOne();
    return makeLike(call, Operation::accessing(operation.op, {}, access), 3);
  }

  void fillPhis() {
    SmallVector<llvm::Value *, 32> arriving(phis.empty() ? 0 : fn.blockLimit());
    for (auto [original, phi] : phis) {
      for (auto [block, operand] : llvm::zip(original->blocks(), original->incoming_values()))
        arriving[blockOf(block).index] = operand;
      for (Edge e : fn.incoming(fn.block(phi)))
        fn.setIncomingValue(phi, e, value(arriving[fn.source(e).index]));
    }
  }

  DebugLoc location(const llvm::DebugLoc &from) {
    auto &locations = importer.originals.locations;
    if (!from)
      return {};
    SourceLoc last(locations.limit() - 1);
    return DebugLoc(locations[last] == from.get() ? last : locations.add(from.get()));
  }

  void importRecord(llvm::DbgRecord &original, Value before) {
    DebugRecord record = {.kind = DebugRecord::Kind::Label, .loc = location(original.getDebugLoc())};
    Originals::Variable variable;
    if (auto *assignment = dyn_cast<llvm::DbgVariableRecord>(&original)) {
      // Of the #dbg_assign records for a variable in a slot, the slot's own stands for a #dbg_declare.
      llvm::AllocaInst *slot = trackedSlot(*assignment);
      if (slot && slot->getMetadata(LLVMContext::MD_DIAssignID) != assignment->getAssignID())
        return;
      bool isDeclare = slot || assignment->isAddressOfVariable();
      record.kind = isDeclare ? DebugRecord::Kind::Declare : DebugRecord::Kind::Value;
      variable = {assignment->getVariable(), assignment->getExpression(), assignment->hasArgList(),
                  isDeclare};
      for (llvm::Value *operand : assignment->location_ops()) {
        auto *known = slot ? nullptr : dyn_cast<llvm::Constant>(operand);
        record.operands.push_back(known ? Value() : value(slot ? slot : operand));
        if (known && assignment->getNumVariableLocationOps() == 1)
          record.constant = importer.recordConstant(known);
      }
    } else {
      variable.node = cast<llvm::DbgLabelRecord>(original).getLabel();
    }
    record.variable = importer.originals.variables.add(variable);
    fn.addRecord(std::move(record), before);
  }

  Importer &importer;
  llvm::Function &source;
  Function &fn;
  llvm::DenseMap<const llvm::Value *, Value> &values;
  AttachmentImporter attachments;
  StringRef obstacle; ///< What hone cannot model, once something is found.

  SmallVector<llvm::BasicBlock *, 16> order;
  SmallVector<Block, 16> blocks; ///< By LLVM's block number; none for an unreachable block.
  SmallVector<std::pair<llvm::PHINode *, Value>, 8> phis;
  SmallVector<std::pair<llvm::DbgRecord *, Value>, 8> records;

  // The place of the instruction that is being translated, and the first that was made for it.
  Block current;
  Value end, firstMade;
  DebugLoc loc;
};

} // namespace

StringRef Importer::importBody(llvm::Function &source, GlobalId id) {
  auto fn = std::make_unique<Function>(module, id);
  StringRef obstacle = BodyImporter(*this, source, *fn).run();
  if (obstacle.empty())
    module.globals[id].body = std::move(fn);
  return obstacle;
}

} // namespace hone
