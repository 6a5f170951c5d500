#include "lazy_verifier.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Pass.h"
#include "llvm/Support/Debug.h"

using namespace llvm;

namespace hone {
namespace {

/// Whether the list makes demands on a call's operands or surroundings, beyond their types.
bool dependsOnItsCall(AttributeList list) {
  constexpr Attribute::AttrKind Kinds[] = {
      Attribute::Convergent,   Attribute::ElementType,  Attribute::ImmArg,    Attribute::InAlloca,
      Attribute::Preallocated, Attribute::Speculatable, Attribute::SwiftError};
  return any_of(Kinds, [&](Attribute::AttrKind kind) { return list.hasAttrSomewhere(kind); });
}

/// Takes the attributes off calls or functions for as long as it lives.
template <typename Holder> class HiddenAttributes {
public:
  void add(Holder &holder) {
    hidden.emplace_back(&holder, holder.getAttributes());
    holder.setAttributes({});
  }
  ~HiddenAttributes() {
    for (auto [holder, list] : hidden)
      holder->setAttributes(list);
  }

private:
  SmallVector<std::pair<Holder *, AttributeList>, 32> hidden;
};

} // namespace

LazyVerifier::LazyVerifier(Module &module) : module(module), pass(createVerifierPass()) {
  pass->doInitialization(module);
}

LazyVerifier::~LazyVerifier() = default;

bool LazyVerifier::findsModuleBroken(raw_ostream &problems, bool &hasBrokenDebugInfo) {
  // They are checked with the body. Other conventions may require some.
  HiddenAttributes<Function> attributes;
  for (Function &fn : module)
    if (fn.isMaterializable() && fn.getCallingConv() == CallingConv::C)
      attributes.add(fn);
  return verifyModule(module, &problems, &hasBrokenDebugInfo);
}

/// Whether an earlier call has shown them to be valid. If not, this call is about to.
bool LazyVerifier::hasVerifiedAttributes(const CallBase &call) {
  if (call.getIntrinsicID() != Intrinsic::not_intrinsic || call.isInlineAsm() || call.isMustTailCall() ||
      call.hasOperandBundles() || call.getFunctionType()->isVarArg())
    return false;
  auto [entry, isNew] = callAttributes.try_emplace({call.getAttributes(), call.getFunctionType()});
  if (isNew)
    entry->second = !dependsOnItsCall(call.getAttributes());
  return !isNew && entry->second;
}

bool LazyVerifier::verify(Function &fn) {
  HiddenAttributes<CallBase> attributes;
  for (Instruction &inst : instructions(fn))
    if (auto *call = dyn_cast<CallBase>(&inst); call && hasVerifiedAttributes(*call))
      attributes.add(*call);
  uint64_t printed = dbgs().tell();
  pass->runOnFunction(fn);
  return dbgs().tell() == printed;
}

} // namespace hone
