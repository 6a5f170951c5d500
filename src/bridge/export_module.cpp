// Drives export: the bodies first, then what passes have decided about globals, which waits until all uses
// exist. Also makes the types, tables and intrinsics that the bodies share.
#include "bridge/export.h"
#include "bridge/vocabulary.h"
#include "support/crash_note.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"

namespace hone {

using llvm::dyn_cast;

namespace {

void dropDefinition(llvm::GlobalValue &global) {
  if (auto *function = dyn_cast<llvm::Function>(&global))
    function->deleteBody();
  else if (auto *variable = dyn_cast<llvm::GlobalVariable>(&global))
    variable->setInitializer(nullptr);
  else
    return global.dropAllReferences();
  global.setLinkage(llvm::GlobalValue::ExternalLinkage);
  llvm::cast<llvm::GlobalObject>(global).setComdat(nullptr);
}

void useFastCalls(llvm::Function &function) {
  function.setCallingConv(llvm::CallingConv::Fast);
  for (llvm::Use &use : function.uses())
    if (auto *call = dyn_cast<llvm::CallBase>(use.getUser()); call && call->isCallee(&use))
      call->setCallingConv(llvm::CallingConv::Fast);
}

void mergeVariables(llvm::GlobalVariable &duplicate, llvm::GlobalVariable &kept) {
  const llvm::DataLayout &layout = kept.getDataLayout();
  kept.setAlignment(std::max(layout.getPreferredAlign(&kept), layout.getPreferredAlign(&duplicate)));
  SmallVector<llvm::DIGlobalVariableExpression *, 1> descriptions;
  duplicate.getDebugInfo(descriptions);
  for (llvm::DIGlobalVariableExpression *description : descriptions)
    kept.addDebugInfo(description);
  duplicate.replaceAllUsesWith(&kept);
}

} // namespace

void Exporter::exportModule(bool rewriteAll) {
  for (GlobalId id : module.globals.ids()) {
    Global &global = module.globals[id];
    auto *function = dyn_cast<llvm::Function>(originals.globals[id]);
    if (global.erased || global.definitionDropped) {
      if (function)
        emptyBody(*function);
    } else if (function) {
      CrashNote note("(export)", global.name);
      exportAttributes(global, *function);
      if (global.body)
        exportEntryCount(*global.body, *function);
      if (global.body && (rewriteAll || global.body->changed())) {
        global.body->prefetch();
        emptyBody(*function);
        exportBody(*global.body, *function);
      }
    } else if (auto *variable = dyn_cast<llvm::GlobalVariable>(originals.globals[id])) {
      variable->setConstant(global.isConstant);
    }
    global.body.reset();
  }
  originals.opaque = {};
  finishGlobals();
  eraseGlobals();
  for (GlobalId id : module.globals.ids())
    if (module.globals[id].dropsUnusedValues && !module.globals[id].erased)
      originals.globals[id] = dropUnusedValues(llvm::cast<llvm::Function>(*originals.globals[id]));
}

/// What has to wait until all uses exist.
void Exporter::finishGlobals() {
  for (GlobalId id : module.globals.ids()) {
    Global &global = module.globals[id];
    if (global.erased)
      continue;
    llvm::GlobalValue *value = originals.globals[id];
    if (global.hasUnnamedAddress)
      value->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
    if (global.takesFastCalls)
      useFastCalls(llvm::cast<llvm::Function>(*value));
    if (global.mergedInto) {
      mergeVariables(llvm::cast<llvm::GlobalVariable>(*value),
                     llvm::cast<llvm::GlobalVariable>(*originals.globals[global.mergedInto]));
      global.erased = true;
    }
  }
}

void Exporter::eraseGlobals() {
  for (GlobalId id : module.globals.ids())
    if (const Global &global = module.globals[id];
        (global.erased || global.definitionDropped) && !global.isDeclaration)
      dropDefinition(*originals.globals[id]);
  for (GlobalId id : module.globals.ids()) {
    llvm::GlobalValue *global = originals.globals[id];
    // Passes do not see the uses of the intrinsics that have an opcode.
    if (!module.globals[id].erased || (module.globals[id].isIntrinsic && !global->use_empty()))
      continue;
    global->removeDeadConstantUsers();
    // Unreachable code in a function that was left as it was may still name it.
    if (!global->use_empty())
      global->replaceAllUsesWith(llvm::PoisonValue::get(global->getType()));
    global->eraseFromParent();
  }
}

llvm::Type *Exporter::type(Type source) {
  if (llvm::Type *known = types.lookup(source.raw()))
    return known;
  llvm::Type *result = encodeType(source);
  return types[source.raw()] = result;
}

llvm::Type *Exporter::encodeType(Type source) {
  if (source.isVector())
    return llvm::FixedVectorType::get(type(source.scalar()), source.lanes());
  switch (source.kind()) {
  case Type::Kind::Void:
    return llvm::Type::getVoidTy(context);
  case Type::Kind::Integer:
    return llvm::IntegerType::get(context, source.width());
  case Type::Kind::Float:
    return llvm::Type::getFloatingPointTy(context, source.floatSemantics());
  case Type::Kind::Pointer:
    return llvm::PointerType::get(context, source.addressSpace());
  case Type::Kind::Bytes:
    return llvm::ArrayType::get(llvm::Type::getInt8Ty(context), source.payload());
  default:
    return originals.tableTypes[source.payload()];
  }
}

llvm::Type *Exporter::strideType(uint64_t bytes) {
  llvm::Type *byte = llvm::Type::getInt8Ty(context);
  return bytes == 1 ? byte : llvm::ArrayType::get(byte, bytes);
}

llvm::Constant *Exporter::address(GlobalAddress source) {
  llvm::GlobalValue *base = originals.globals[source.global];
  if (source.offset == 0)
    return base;
  const Global &global = module.globals[source.global];
  bool inside = global.isVariable() && global.linkage != Linkage::ExternalWeak && source.offset > 0 &&
                global.size != TypeTable::UnknownSize && static_cast<uint64_t>(source.offset) <= global.size;
  using llvm::GEPNoWrapFlags;
  auto *offset = llvm::ConstantInt::getSigned(type(module.types.indexType(global.type)), source.offset, true);
  return llvm::ConstantExpr::getGetElementPtr(
      strideType(1), base, offset,
      inside ? GEPNoWrapFlags::inBounds() | GEPNoWrapFlags::noUnsignedWrap() : GEPNoWrapFlags::none());
}

llvm::Constant *Exporter::table(llvm::Constant *contents, const llvm::Function &user) {
  llvm::GlobalVariable *&made = tables[contents];
  if (!made) {
    made = new llvm::GlobalVariable(originals.module, contents->getType(), /*isConstant=*/true,
                                    llvm::GlobalValue::PrivateLinkage, contents, "table." + user.getName());
    made->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
    made->setAlignment(
        Align(user.getDataLayout().getTypeStoreSize(contents->getType()->getArrayElementType())));
  }
  return made;
}

llvm::Function *Exporter::intrinsic(Op op, llvm::Type *result, ArrayRef<llvm::Value *> arguments) {
  // No intrinsic with an opcode is overloaded past its third argument.
  SmallVector<llvm::Type *, 4> params(std::max<size_t>(arguments.size(), 3));
  for (auto [param, argument] : llvm::zip(params, arguments))
    param = argument->getType();
  llvm::Function *&declaration =
      intrinsics[{static_cast<unsigned>(op), result, params[0], params[1], params[2]}];
  if (!declaration)
    declaration = llvm::Intrinsic::getOrInsertDeclaration(&originals.module, intrinsicOfOp(op), result,
                                                          ArrayRef(params).take_front(arguments.size()));
  return declaration;
}

} // namespace hone
