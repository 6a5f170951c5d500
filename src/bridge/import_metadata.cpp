// Decodes type tags, loop hints and the metadata that promises something about a value.
#include "bridge/import.h"
#include "bridge/vocabulary.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

namespace hone {

using llvm::LLVMContext;
using llvm::MDNode;

namespace {

const llvm::ConstantInt *integerAt(const MDNode *node, unsigned index) {
  return index < node->getNumOperands()
             ? llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(node->getOperand(index))
             : nullptr;
}

uint64_t numberAt(const MDNode *node, unsigned index, uint64_t limit = UINT64_MAX) {
  const llvm::ConstantInt *integer = integerAt(node, index);
  return integer ? integer->getLimitedValue(limit) : 0;
}

MDNode *nodeAt(const MDNode *node, unsigned index) {
  return index < node->getNumOperands() ? llvm::dyn_cast_or_null<MDNode>(node->getOperand(index)) : nullptr;
}

} // namespace

void DetachedTags::takeFrom(llvm::Function &source) {
  tags.clear();
  firstOfBlock.resize(source.getMaxBlockNumber());
  for (llvm::BasicBlock &block : source) {
    firstOfBlock[block.getNumber()] = tags.size();
    for (llvm::Instruction &inst : block) {
      // A call's tag is carried with its other metadata.
      if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(inst))
        continue;
      if (llvm::MDNode *tag = inst.getMetadata(llvm::LLVMContext::MD_tbaa)) {
        tags.emplace_back(&inst, tag);
        inst.setMetadata(llvm::LLVMContext::MD_tbaa, nullptr);
      }
    }
  }
}

void DetachedTags::putBack() {
  for (auto [inst, tag] : tags)
    inst->setMetadata(llvm::LLVMContext::MD_tbaa, tag);
}

/// A type node is a name, then pairs of a type and an offset; a scalar may leave out its offset.
TbaaType Importer::tbaaType(const MDNode *root) {
  SmallVector<const MDNode *, 8> pending;
  auto idOf = [&](const MDNode *node) {
    TbaaType &id = tbaaTypes[node];
    if (!id) {
      id = module.tbaaTypes.add({});
      pending.push_back(node);
    }
    return id;
  };
  TbaaType result = idOf(root);
  while (!pending.empty()) {
    const MDNode *node = pending.pop_back_val();
    TbaaTypeNode decoded;
    for (unsigned index = 1; const MDNode *field = nodeAt(node, index); index += 2)
      decoded.fields.push_back({numberAt(node, index + 1), idOf(field)});
    module.tbaaTypes[tbaaTypes[node]] = std::move(decoded);
  }
  return result;
}

TbaaTag Importer::tbaaTag(MDNode *node) {
  if (!node)
    return {};
  TbaaTag &id = tbaaTags[node];
  if (!id) {
    TbaaTagNode decoded;
    const MDNode *base = nodeAt(node, 0), *access = nodeAt(node, 1);
    // In the newer format, which clang emits only on request, a type starts with its parent.
    if (base && access && !nodeAt(access, 0))
      decoded = {tbaaType(base), tbaaType(access), numberAt(node, 2), numberAt(node, 3) != 0};
    originals.tbaaTags.add(node);
    id = module.tbaaTags.add(decoded);
  }
  return id;
}

void Importer::decodeNote(unsigned kind, MDNode *node, Notes &into) {
  switch (kind) {
  case LLVMContext::MD_nonnull:
    into.facts.flags |= Fact::NonNull;
    break;
  case LLVMContext::MD_noundef:
    into.facts.flags |= Fact::NoUndef;
    break;
  case LLVMContext::MD_align:
    into.facts.align = Align(numberAt(node, 0));
    break;
  case LLVMContext::MD_dereferenceable:
    into.facts.dereferenceable = numberAt(node, 0, UINT32_MAX);
    break;
  case LLVMContext::MD_dereferenceable_or_null:
    into.facts.dereferenceableOrNull = numberAt(node, 0, UINT32_MAX);
    break;
  case LLVMContext::MD_range:
    if (llvm::ConstantRange range = llvm::getConstantRangeFromMetadata(*node); !range.isFullSet())
      into.facts.range = module.ranges.add({range.getLower(), range.getUpper()});
    break;
  case LLVMContext::MD_invariant_load:
    into.invariantLoad = true;
    break;
  case LLVMContext::MD_invariant_group:
    into.invariantGroup = true;
    break;
  case LLVMContext::MD_unpredictable:
    into.unpredictable = true;
    break;
  case LLVMContext::MD_tbaa_struct:
    for (unsigned index = 0; index + 2 < node->getNumOperands(); index += 3)
      into.fields.push_back(
          {numberAt(node, index), numberAt(node, index + 1), tbaaTag(nodeAt(node, index + 2))});
    break;
  default:
    break;
  }
}

NotesId Importer::notes(const Operation &operation, const Originals::Attachments &attachments) {
  if (attachments.empty())
    return {};
  Op op = Originals::metadataClass(operation.op);
  SmallVector<uintptr_t, 12> key = {static_cast<uintptr_t>(op), operation.type.raw()};
  for (auto [kind, node] : attachments)
    key.append({kind, reinterpret_cast<uintptr_t>(node)});
  if (NotesId known = notesByKey.lookup(key))
    return known;
  Notes decoded;
  for (auto [kind, node] : attachments)
    decodeNote(kind, node, decoded);
  originals.notes.add({op, operation.type, attachments});
  return notesByKey[ArrayRef(key).copy(originals.strings)] = module.notes.add(std::move(decoded));
}

Operation Importer::recordConstant(llvm::Constant *source) {
  llvm::Type *own = source->getType();
  if (!(own->isIntOrPtrTy() || own->isFloatingPointTy()) || own->getScalarSizeInBits() > 64)
    return {};
  auto made = [&](Op op, uint64_t payload) { return Operation{op, 0, {}, type(own), payload}; };
  if (auto *integer = llvm::dyn_cast<llvm::ConstantInt>(source))
    return made(Op::Int, integer->getZExtValue());
  if (auto *real = llvm::dyn_cast<llvm::ConstantFP>(source))
    return made(Op::Float, real->getValue().bitcastToAPInt().getZExtValue());
  if (llvm::isa<llvm::UndefValue>(source))
    return made(Op::Poison, 0);
  if (source->isNullValue())
    return made(Op::Address, 0);
  auto found = address(source);
  if (!found)
    return {};
  auto [global, offset] = *found;
  return global
             ? made(Op::Global, std::bit_cast<uint64_t>(GlobalAddress{global, static_cast<int32_t>(offset)}))
             : made(Op::Address, offset);
}

LoopHintsId Importer::loopHints(MDNode *node) {
  LoopHintsId &id = hints[node];
  if (!id) {
    LoopHints decoded;
    for (unsigned index = 1; index < node->getNumOperands(); ++index) {
      const MDNode *hint = nodeAt(node, index);
      if (StringRef name = hintName(hint); name.consume_front("llvm.loop.") || name.consume_front("llvm."))
        decoded.values.emplace_back(name, integerAt(hint, 1) ? numberAt(hint, 1, INT64_MAX) : 1);
    }
    originals.loopHints.add(node);
    id = module.loopHints.add(std::move(decoded));
  }
  return id;
}

} // namespace hone
