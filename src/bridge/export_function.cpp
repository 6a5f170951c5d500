// Builds a function's body in reverse post-order, so that only phis and debug records need a second pass.
#include "analysis/profile.h"
#include "bridge/export.h"
#include "bridge/vocabulary.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/ProfDataUtils.h"

#include <map>

namespace hone {

using llvm::cast;
using llvm::Instruction;
using llvm::LLVMContext;

namespace {

/// LLVM wants a phi to have one value for each predecessor, so an edge that differs from an earlier one of
/// the same block gets a block of its own, or shares one with an edge like it. On edges that cannot be split,
/// passes only ever put equal values.
void separateParallelEdges(Function &fn) {
  if (fn.count(Op::Phi) == 0)
    return;
  SideTable<Block, Edge> firstEdgeTo;
  std::map<SmallVector<uint32_t, 6>, Block> middles; // By source, target and phi operands.
  for (Block b : SmallVector<Block, 32>(fn.blocks())) {
    for (unsigned index = 0; index < fn.outgoing(b).size() && fn.outgoing(b).size() > 1; ++index) {
      Edge e = fn.outgoing(b)[index], first = firstEdgeTo.get(fn.target(e));
      if (fn.source(first) != b) {
        firstEdgeTo[fn.target(e)] = e;
        continue;
      }
      for (Value phi : fn.phis(fn.target(e))) {
        if (fn.incomingValue(phi, e) == fn.incomingValue(phi, first))
          continue;
        if (fn.canSplit(e)) {
          SmallVector<uint32_t, 6> key = {b.index, fn.target(e).index};
          for (Value each : fn.phis(fn.target(e)))
            key.push_back(fn.incomingValue(each, e).index);
          if (Block &middle = middles[key])
            fn.redirect(e, middle);
          else
            middle = fn.splitEdge(e);
          break;
        }
        fn.setIncomingValue(phi, e, fn.incomingValue(phi, first));
      }
    }
  }
}

class BodyExporter {
public:
  BodyExporter(Exporter &exporter, const Function &fn, llvm::Function &target)
      : exporter(exporter), originals(exporter.originals), context(exporter.context), fn(fn), target(target),
        debug(fn, originals, target.getSubprogram()), profile(fn), values(fn.valueLimit()),
        blocks(fn.blockLimit()) {}

  void run() {
    addBlocks();
    for (Block b : fn.blocks()) {
      for (Value phi : fn.phis(b))
        append(phi, llvm::PHINode::Create(exporter.type(fn.type(phi)), fn.incoming(b).size()));
      for (Value inst : fn.body(b))
        // A marker means nothing once its alloca has been replaced.
        if (isLifetimeMarker(fn.op(inst)) ? fn.is(fn.operand(inst, 0), Op::Alloca) : !isImplicit(inst))
          append(inst, translate(inst));
      finishTerminator(b);
    }
    for (Block b : fn.blocks()) {
      for (Value phi : fn.phis(b))
        for (Edge e : fn.incoming(b))
          cast<llvm::PHINode>(value(phi))->addIncoming(value(fn.incomingValue(phi, e)), block(fn.source(e)));
      if (fn.hasRecords())
        addRecords(b);
    }
  }

private:
  llvm::BasicBlock *block(Block b) const { return blocks[b.index]; }
  llvm::BasicBlock *successor(Value terminator, unsigned index) const {
    return block(fn.successor(fn.block(terminator), index));
  }

  /// Whether `v` came out of a getelementptr, and can go back into one.
  bool isImplicit(Value v) const {
    return fn.is(v, Op::SExt) && fn.name(v) == originals.implicitExtension && fn.hasOneUse(v) &&
           fn.is(fn.firstUser(v), Op::PtrAdd) && fn.block(fn.firstUser(v)) == fn.block(v);
  }

  /// The address-taken blocks that are left over can no longer be reached, but keep their addresses.
  void addBlocks() {
    llvm::BasicBlock *leftOver = target.front().getNextNode();
    blocks[fn.entry().index] = &target.front();
    for (Block b : fn.blocks().drop_front()) {
      llvm::BasicBlock *&made = blocks[b.index] = originals.labels[fn.label(b)];
      if (!made)
        made = llvm::BasicBlock::Create(context, fn.module().names[fn.name(b)], &target, leftOver);
      else if (made == leftOver)
        leftOver = made->getNextNode();
      else
        made->moveBefore(leftOver);
    }
    for (; leftOver; leftOver = leftOver->getNextNode())
      new llvm::UnreachableInst(context, leftOver);
    if (fn.count(Op::LandingPad) != 0)
      putMergingPadsFirst();
  }

  /// LLVM 22's code generator gives equal phis of two blocks one register, which it sets where the earlier
  /// block needs it. For an invoke's normal successor that is after the call, and so too late for its pad.
  void putMergingPadsFirst() {
    for (Block b : llvm::reverse(fn.blocks()))
      if (fn.firstPhi(b) && fn.isLandingPad(b))
        block(b)->moveAfter(block(fn.entry()));
  }

  llvm::Value *value(Value v) {
    llvm::Value *&known = values[v.index];
    if (!known && !fn.isInstruction(v) && v)
      known = fn.is(v, Op::Argument) ? target.getArg(fn.operation(v).payload) : constant(fn.operation(v), v);
    return known;
  }

  /// `v` is none for the constant of a debug record, which its operation describes in full.
  llvm::Value *constant(Operation operation, Value v) {
    llvm::Type *type = exporter.type(operation.type);
    auto bits = [&] { return v ? fn.bits(v) : APInt(operation.type.width(), operation.payload); };
    switch (operation.op) {
    case Op::Int:
      return llvm::ConstantInt::get(type, bits());
    case Op::Float:
      return llvm::ConstantFP::get(type, llvm::APFloat(operation.type.floatSemantics(), bits()));
    case Op::Address:
      return llvm::ConstantExpr::getIntToPtr(
          llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), operation.payload), type);
    case Op::Global:
      return exporter.address(operation.globalAddress());
    case Op::Zero:
      return llvm::Constant::getNullValue(type);
    case Op::Undef:
      return llvm::UndefValue::get(type);
    case Op::Poison:
      return llvm::PoisonValue::get(type);
    case Op::Carried:
      return originals.carried[operation.carried()];
    default:
      break;
    }
    SmallVector<llvm::Constant *, 16> members;
    for (Value member : fn.operands(v))
      members.push_back(cast<llvm::Constant>(value(member)));
    if (operation.op == Op::Table)
      return exporter.table(
          llvm::ConstantArray::get(llvm::ArrayType::get(members[0]->getType(), members.size()), members),
          target);
    if (auto *record = llvm::dyn_cast<llvm::StructType>(type))
      return llvm::ConstantStruct::get(record, members);
    if (auto *array = llvm::dyn_cast<llvm::ArrayType>(type))
      return llvm::ConstantArray::get(array, members);
    return llvm::ConstantVector::get(members);
  }

  Instruction *translate(Value inst) {
    Operation operation = fn.operation(inst);
    SmallVector<llvm::Value *, 8> operands;
    for (Value operand : fn.operands(inst))
      operands.push_back(value(isImplicit(operand) ? fn.operand(operand, 0) : operand));
    if (isCall(operation.op))
      return translateCall(inst, operands);
    if (hasTrait(operation.op, op_traits::Intrinsic))
      return translateIntrinsic(inst, operands);
    if (hasTrait(operation.op, op_traits::Accesses))
      return translateAccess(operation, operands);
    if (isTerminator(operation.op))
      return translateTerminator(inst, operands);
    unsigned opcode = instructionOfOp(operation.op);
    if (isBinary(operation.op))
      return llvm::BinaryOperator::Create(Instruction::BinaryOps(opcode), operands[0], operands[1]);
    if (isCast(operation.op))
      return llvm::CastInst::Create(Instruction::CastOps(opcode), operands[0], exporter.type(operation.type));
    switch (operation.op) {
    case Op::FNeg:
      return llvm::UnaryOperator::CreateFNeg(operands[0]);
    case Op::ICmp:
      return new llvm::ICmpInst(encodeIntPredicate(operation.intPredicate()), operands[0], operands[1]);
    case Op::FCmp:
      return new llvm::FCmpInst(llvm::CmpInst::Predicate(operation.detail), operands[0], operands[1]);
    case Op::Select:
      return llvm::SelectInst::Create(operands[0], operands[1], operands[2]);
    case Op::Freeze:
      return new llvm::FreezeInst(operands[0]);
    case Op::PtrAdd:
      return llvm::GetElementPtrInst::Create(exporter.strideType(operation.scale()), operands[0],
                                             operands[1]);
    case Op::ExtractElement:
      return llvm::ExtractElementInst::Create(operands[0], operands[1]);
    case Op::InsertElement:
      return llvm::InsertElementInst::Create(operands[0], operands[1], operands[2]);
    case Op::Shuffle:
      return new llvm::ShuffleVectorInst(operands[0], operands[1], operands[2]);
    case Op::ExtractValue:
      return llvm::ExtractValueInst::Create(operands[0], static_cast<unsigned>(operation.member()));
    case Op::InsertValue:
      return llvm::InsertValueInst::Create(operands[0], operands[1],
                                           static_cast<unsigned>(operation.member()));
    case Op::Alloca:
      return new llvm::AllocaInst(exporter.type(operation.allocation().contents),
                                  operation.type.addressSpace(), operands[0], operation.allocation().align);
    case Op::LandingPad: {
      auto *pad = llvm::LandingPadInst::Create(exporter.type(operation.type), operands.size());
      pad->setCleanup(operation.detail);
      for (llvm::Value *clause : operands)
        pad->addClause(cast<llvm::Constant>(clause));
      return pad;
    }
    default: {
      assert(operation.op == Op::Opaque || operation.op == Op::OpaquePure);
      Instruction *copy = cast<Instruction>(*originals.opaque[OpaqueId(operation.payload)]).clone();
      llvm::copy(operands, copy->op_begin());
      return copy;
    }
    }
  }

  Instruction *translateAccess(const Operation &operation, ArrayRef<llvm::Value *> operands) {
    Access access = operation.access();
    switch (operation.op) {
    case Op::Load:
      return new llvm::LoadInst(exporter.type(operation.type), operands[0], "", access.isVolatile,
                                access.align, access.atomicOrdering(), access.syncScope);
    case Op::Store:
      return new llvm::StoreInst(operands[1], operands[0], access.isVolatile, access.align,
                                 access.atomicOrdering(), access.syncScope);
    case Op::AtomicRmw: {
      auto *update =
          new llvm::AtomicRMWInst(llvm::AtomicRMWInst::BinOp(operation.detail), operands[0], operands[1],
                                  access.align, access.atomicOrdering(), access.syncScope);
      update->setVolatile(access.isVolatile);
      return update;
    }
    case Op::CmpXchg: {
      auto *exchange = new llvm::AtomicCmpXchgInst(
          operands[0], operands[1], operands[2], access.align, access.atomicOrdering(),
          llvm::AtomicOrdering(access.failureOrdering), access.syncScope);
      exchange->setVolatile(access.isVolatile);
      exchange->setWeak(access.isWeak);
      return exchange;
    }
    default:
      return new llvm::FenceInst(context, access.atomicOrdering(), access.syncScope);
    }
  }

  Instruction *translateTerminator(Value inst, ArrayRef<llvm::Value *> operands) {
    unsigned edges = fn.outgoing(fn.block(inst)).size();
    switch (fn.op(inst)) {
    case Op::Jump:
      return llvm::BranchInst::Create(successor(inst, 0));
    case Op::Branch:
      return llvm::BranchInst::Create(successor(inst, 0), successor(inst, 1), operands[0]);
    case Op::Switch: {
      auto *choice = llvm::SwitchInst::Create(operands[0], successor(inst, 0), edges - 1);
      for (unsigned index = 1; index < edges; ++index)
        choice->addCase(cast<llvm::ConstantInt>(operands[index]), successor(inst, index));
      return choice;
    }
    case Op::IndirectBr: {
      auto *jump = llvm::IndirectBrInst::Create(operands[0], edges);
      for (unsigned index = 0; index < edges; ++index)
        jump->addDestination(successor(inst, index));
      return jump;
    }
    case Op::Return:
      return llvm::ReturnInst::Create(context, operands.empty() ? nullptr : operands[0]);
    case Op::Resume:
      return llvm::ResumeInst::Create(operands[0]);
    default:
      return new llvm::UnreachableInst(context);
    }
  }

  Instruction *translateIntrinsic(Value inst, SmallVectorImpl<llvm::Value *> &operands) {
    Op op = fn.op(inst);
    if (op == Op::ScopeDecl)
      operands.push_back(llvm::MetadataAsValue::get(context, scopeList(fn.scopes(inst).in)));
    if (isMemIntrinsic(op))
      operands.push_back(llvm::ConstantInt::getBool(context, fn.access(inst).isVolatile));
    auto *call =
        llvm::CallInst::Create(exporter.intrinsic(op, exporter.type(fn.type(inst)), operands), operands);
    if (isMemIntrinsic(op)) {
      auto aligned = [&](Align align) {
        return llvm::AttributeSet::get(context, llvm::Attribute::getWithAlignment(context, align));
      };
      Access access = fn.access(inst);
      call->setAttributes(llvm::AttributeList::get(
          context, {}, {},
          {aligned(access.align), op == Op::MemSet ? llvm::AttributeSet() : aligned(access.sourceAlign)}));
    }
    if (fn.has(Attr::StrictFP))
      call->addFnAttr(llvm::Attribute::StrictFP);
    return call;
  }

  Instruction *translateCall(Value inst, ArrayRef<llvm::Value *> operands) {
    CallSiteId id = fn.operation(inst).callSite();
    const CallSite &site = fn.module().callSites[id];
    const Originals::Call &original =
        originals.callSites[fn.flags(inst).has(Flag::SiteFacts) ? id : site.plain];
    llvm::FunctionCallee callee(originals.signatures[site.signature], operands.back());
    ArrayRef<llvm::Value *> arguments = operands.drop_back(1 + site.bundleOperands);
    SmallVector<llvm::OperandBundleDef, 0> bundles;
    size_t next = arguments.size();
    for (auto [tag, count] : original.bundles)
      bundles.emplace_back(tag.str(), operands.slice(std::exchange(next, next + count), count));

    llvm::CallBase *call = nullptr;
    if (fn.is(inst, Op::Invoke)) {
      call = llvm::InvokeInst::Create(callee, successor(inst, 0), successor(inst, 1), arguments, bundles);
    } else if (fn.is(inst, Op::CallBr)) {
      SmallVector<llvm::BasicBlock *, 4> labels;
      for (Edge e : fn.outgoing(fn.block(inst)).drop_front())
        labels.push_back(block(fn.target(e)));
      call = llvm::CallBrInst::Create(callee, successor(inst, 0), labels, arguments, bundles);
    } else {
      constexpr llvm::CallInst::TailCallKind Kinds[] = {llvm::CallInst::TCK_None, llvm::CallInst::TCK_Tail,
                                                        llvm::CallInst::TCK_NoTail};
      auto *plain = llvm::CallInst::Create(callee, arguments, bundles);
      plain->setTailCallKind(fn.is(inst, Op::TailCall) ? llvm::CallInst::TCK_MustTail
                                                       : Kinds[fn.operation(inst).detail]);
      call = plain;
    }
    call->setCallingConv(site.callingConv);
    call->setAttributes(original.attributes);
    return call;
  }

  void append(Value inst, Instruction *made) {
    values[inst.index] = made;
    llvm::BasicBlock *home = block(fn.block(inst));
    made->insertInto(home, home->end());
    encodeFlags(fn.flags(inst), *made);
    if (fn.name(inst) && !made->getType()->isVoidTy())
      made->setName(fn.module().names[fn.name(inst)]);
    if (fn.global().hasDebugInfo)
      made->setDebugLoc(isCall(fn.op(inst)) ? debug.callLocation(fn.loc(inst))
                                            : debug.location(fn.loc(inst)));
    addMetadata(inst, *made);
    if (profile)
      exportCounts(fn, profile, inst, *made);
  }

  void addMetadata(Value inst, Instruction &made) {
    Op op = fn.op(inst);
    const Originals::Metadata &notes = originals.notes[fn.notesId(inst)];
    if (notes.op == Originals::metadataClass(op) && notes.type == fn.type(inst))
      for (auto [kind, node] : notes.attachments)
        if (kind != LLVMContext::MD_callee_type || cast<llvm::CallBase>(made).isIndirectCall())
          made.setMetadata(kind, node);
    if (hasTrait(op, op_traits::Accesses) && fn.access(inst).tbaa)
      made.setMetadata(LLVMContext::MD_tbaa, originals.tbaaTags[fn.access(inst).tbaa]);
    if (fn.scopesId(inst) && op != Op::ScopeDecl) {
      auto [entry, isNew] = scopeLists.try_emplace(fn.scopesId(inst));
      if (isNew)
        entry->second = {scopeList(fn.scopes(inst).in), scopeList(fn.scopes(inst).notIn)};
      made.setMetadata(LLVMContext::MD_alias_scope, entry->second.first);
      made.setMetadata(LLVMContext::MD_noalias, entry->second.second);
    }
  }

  /// A node whose identity is its first operand, itself.
  llvm::MDNode *selfNamed(ArrayRef<llvm::Metadata *> operands) {
    llvm::MDNode *node = llvm::MDNode::getDistinct(context, operands);
    node->replaceOperandWith(0, node);
    return node;
  }

  llvm::MDNode *scopeList(ArrayRef<Scope> list) {
    SmallVector<llvm::Metadata *, 4> nodes;
    for (Scope scope : list) {
      llvm::MDNode *&domain = domains[fn.domain(scope)], *&node = scopes[scope];
      if (!domain)
        domain = selfNamed({nullptr});
      if (!node)
        node = selfNamed({nullptr, domain});
      nodes.push_back(node);
    }
    return nodes.empty() ? nullptr : llvm::MDNode::get(context, nodes);
  }

  void finishTerminator(Block b) {
    Value terminator = fn.terminator(b);
    auto *made = cast<Instruction>(value(terminator));
    if (fn.is(terminator, Op::TailCall))
      llvm::ReturnInst::Create(context, target.getReturnType()->isVoidTy() ? nullptr : made, block(b))
          ->setDebugLoc(made->getDebugLoc());
    SmallVector<uint32_t, 4> weights;
    Block innermostHeader;
    for (Edge e : fn.outgoing(b)) {
      weights.push_back(fn.weight(e));
      if (fn.isBackEdge(e) && fn.orderIndex(fn.target(e)) > fn.orderIndex(innermostHeader))
        innermostHeader = fn.target(e);
    }
    // An invoke has room for either a value profile or weights.
    if (weights.size() > 1 && fn.hasWeights(b) && !llvm::hasProfMD(*made))
      llvm::setBranchWeights(*made, weights, /*IsExpected=*/false);
    if (fn.loopHints(innermostHeader))
      made->setMetadata(LLVMContext::MD_loop, debug.loopId(innermostHeader, context));
  }

  void addRecords(Block b) {
    SmallVector<llvm::DbgRecord *, 4> waiting;
    for (Value inst : fn.body(b)) {
      for (RecordId id = fn.firstRecord(inst); id; id = fn.nextRecord(id)) {
        DebugRecord record = fn.resolvedRecord(id);
        SmallVector<llvm::Value *, 2> operands;
        for (Value operand : record.operands)
          operands.push_back(record.constant.op == Op::None ? value(operand) : constant(record.constant, {}));
        if (llvm::DbgRecord *made = debug.record(record, operands))
          waiting.push_back(made);
      }
      if (!value(inst) || fn.is(inst, Op::LandingPad))
        continue;
      for (llvm::DbgRecord *made : waiting)
        block(b)->insertDbgRecordBefore(made, cast<Instruction>(value(inst))->getIterator());
      waiting.clear();
    }
  }

  Exporter &exporter;
  Originals &originals;
  LLVMContext &context;
  const Function &fn;
  llvm::Function &target;
  DebugExporter debug;
  Profile profile;
  SmallVector<llvm::Value *, 64> values;
  SmallVector<llvm::BasicBlock *, 16> blocks;
  llvm::DenseMap<ScopesId, std::pair<llvm::MDNode *, llvm::MDNode *>> scopeLists;
  llvm::DenseMap<Scope, llvm::MDNode *> scopes;
  llvm::DenseMap<ScopeDomain, llvm::MDNode *> domains;
};

} // namespace

void Exporter::exportBody(Function &fn, llvm::Function &target) {
  separateParallelEdges(fn);
  BodyExporter(*this, fn, target).run();
}

} // namespace hone
