// Removes the parameters and results that nothing uses. Passes keep signatures as they are and only pass
// poison, so this is done once, when all calls exist.
#include "bridge/export.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

namespace hone {

using llvm::Attribute;

namespace {

class Narrower {
public:
  explicit Narrower(llvm::Function &old) : old(old), context(old.getContext()) {}

  /// Returns the function that has taken the old one's place.
  llvm::Function *run() {
    if (old.hasMetadata(llvm::LLVMContext::MD_callback) || !findCalls() || !chooseType())
      return &old;
    llvm::Function *fresh = moveBody();
    for (llvm::CallBase *call : calls)
      redirect(*call, *fresh);
    old.replaceAllUsesWith(fresh); // In metadata.
    old.eraseFromParent();
    return fresh;
  }

private:
  bool findCalls() {
    old.removeDeadConstantUsers();
    for (llvm::Use &use : old.uses()) {
      auto *call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
      if (!call || !call->isCallee(&use) || call->getFunctionType() != old.getFunctionType() ||
          call->isMustTailCall() || call->hasOperandBundles() || call->hasFnAttr(Attribute::AllocSize))
        return false;
      calls.push_back(call);
    }
    return llvm::none_of(old, [](llvm::BasicBlock &block) { return block.getTerminatingMustTailCall(); });
  }

  bool chooseType() {
    SmallVector<llvm::Type *, 8> params;
    for (llvm::Argument &argument : old.args()) {
      if (!argument.use_empty() || argument.hasPointeeInMemoryValueAttr()) {
        kept.push_back(argument.getArgNo());
        params.push_back(argument.getType());
      }
    }
    dropsResult = !old.getReturnType()->isVoidTy() &&
                  llvm::all_of(calls, [](llvm::CallBase *call) { return call->use_empty(); });
    type = llvm::FunctionType::get(dropsResult ? llvm::Type::getVoidTy(context) : old.getReturnType(), params,
                                   /*isVarArg=*/false);
    return type != old.getFunctionType();
  }

  llvm::AttributeList narrowed(llvm::AttributeList list) const {
    SmallVector<llvm::AttributeSet, 8> params;
    for (unsigned position : kept) {
      llvm::AttributeSet set = list.getParamAttrs(position);
      params.push_back(dropsResult ? set.removeAttribute(context, Attribute::Returned) : set);
    }
    return llvm::AttributeList::get(context, list.getFnAttrs(),
                                    dropsResult ? llvm::AttributeSet() : list.getRetAttrs(), params);
  }

  llvm::Function *moveBody() {
    auto *fresh = llvm::Function::Create(type, old.getLinkage(), old.getAddressSpace());
    old.getParent()->getFunctionList().insert(old.getIterator(), fresh);
    fresh->takeName(&old);
    fresh->copyAttributesFrom(&old);
    fresh->setAttributes(narrowed(old.getAttributes()));
    fresh->setComdat(old.getComdat());
    fresh->copyMetadata(&old, 0);
    fresh->splice(fresh->end(), &old);
    llvm::Argument *next = fresh->arg_begin();
    for (llvm::Argument &argument : old.args()) {
      if (llvm::binary_search(kept, argument.getArgNo())) {
        next->takeName(&argument);
        argument.replaceAllUsesWith(next++);
      } else {
        argument.replaceAllUsesWith(llvm::PoisonValue::get(argument.getType()));
      }
    }
    if (dropsResult)
      for (llvm::BasicBlock &block : *fresh)
        if (auto *end = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator()))
          replace(*end, *llvm::ReturnInst::Create(context, nullptr, end->getIterator()));
    // A debugger must not call it by its declared type.
    if (llvm::DISubprogram *subprogram = fresh->getSubprogram(); subprogram && subprogram->getType())
      subprogram->replaceType(
          llvm::MDNode::replaceWithPermanent(subprogram->getType()->cloneWithCC(llvm::dwarf::DW_CC_nocall)));
    return fresh;
  }

  void redirect(llvm::CallBase &call, llvm::Function &fresh) {
    SmallVector<llvm::Value *, 8> arguments;
    for (unsigned position : kept)
      arguments.push_back(call.getArgOperand(position));
    llvm::CallBase *made = nullptr;
    if (auto *invoke = llvm::dyn_cast<llvm::InvokeInst>(&call)) {
      made = llvm::InvokeInst::Create(&fresh, invoke->getNormalDest(), invoke->getUnwindDest(), arguments, "",
                                      call.getIterator());
    } else {
      auto *plain = llvm::CallInst::Create(&fresh, arguments, "", call.getIterator());
      plain->setTailCallKind(llvm::cast<llvm::CallInst>(call).getTailCallKind());
      made = plain;
    }
    made->setCallingConv(call.getCallingConv());
    made->setAttributes(narrowed(call.getAttributes()));
    replace(call, *made);
  }

  /// `made` stands just before `original`, behind its debug records.
  static void replace(llvm::Instruction &original, llvm::Instruction &made) {
    if (made.getType() == original.getType()) {
      made.copyMetadata(original);
      made.copyIRFlags(&original);
      made.takeName(&original);
      original.replaceAllUsesWith(&made);
    } else {
      made.copyMetadata(original, {llvm::LLVMContext::MD_dbg, llvm::LLVMContext::MD_prof});
      original.replaceAllUsesWith(llvm::PoisonValue::get(original.getType()));
    }
    original.eraseFromParent();
  }

  llvm::Function &old;
  llvm::LLVMContext &context;
  SmallVector<llvm::CallBase *, 8> calls;
  SmallVector<unsigned, 8> kept; ///< The positions of the parameters that stay.
  bool dropsResult = false;
  llvm::FunctionType *type = nullptr;
};

} // namespace

llvm::Function *dropUnusedValues(llvm::Function &function) { return Narrower(function).run(); }

} // namespace hone
