// Export rebuilds the bodies that changed, and creates the LLVM objects for all that passes made.
#pragma once

#include "bridge/originals.h"

namespace hone {

class Exporter {
public:
  Exporter(Module &module, Originals &originals)
      : module(module), originals(originals), context(originals.module.getContext()) {}

  // export_module.cpp
  void exportModule(bool rewriteAll);
  llvm::Type *type(Type source);
  /// `[bytes x i8]`, or `i8` for one.
  llvm::Type *strideType(uint64_t bytes);
  llvm::Constant *address(GlobalAddress source);
  /// The private global that holds `contents`.
  llvm::Constant *table(llvm::Constant *contents, const llvm::Function &user);
  llvm::Function *intrinsic(Op op, llvm::Type *result, ArrayRef<llvm::Value *> arguments);

  // export_function.cpp
  /// Builds the body into a function that `emptyBody` has emptied.
  void exportBody(Function &fn, llvm::Function &target);

  Module &module;
  Originals &originals;
  llvm::LLVMContext &context;

private:
  llvm::Type *encodeType(Type source);
  void finishGlobals();
  void eraseGlobals();

  // export_attributes.cpp
  void exportAttributes(const Global &global, llvm::Function &target);

  llvm::DenseMap<uint32_t, llvm::Type *> types;
  llvm::DenseMap<llvm::Constant *, llvm::GlobalVariable *> tables;
  llvm::DenseMap<std::tuple<unsigned, llvm::Type *, llvm::Type *, llvm::Type *, llvm::Type *>,
                 llvm::Function *>
      intrinsics;
};

/// Removes the unused parameters and result of an internal function. Returns it, or the one that has taken
/// its place. (export_signatures.cpp)
llvm::Function *dropUnusedValues(llvm::Function &function);

// export_profile.cpp
class Profile;
void exportEntryCount(Function &fn, llvm::Function &target);
/// Gives a select its weights, and scales the count or the value profile that a call has.
void exportCounts(const Function &fn, const Profile &profile, Value inst, llvm::Instruction &made);

/// Makes the locations, variable records and loop ids of one function. (export_debug_info.cpp)
class DebugExporter {
public:
  DebugExporter(const Function &fn, Originals &originals, llvm::DISubprogram *subprogram)
      : fn(fn), originals(originals), subprogram(subprogram) {}

  llvm::DILocation *location(DebugLoc loc);
  /// A call always needs a location, in case somebody inlines it.
  llvm::DILocation *callLocation(DebugLoc loc);
  /// Null if the record says nothing. A null operand is a value that is gone.
  llvm::DbgRecord *record(const DebugRecord &record, ArrayRef<llvm::Value *> operands);
  llvm::MDNode *loopId(Block header, llvm::LLVMContext &context);

private:
  llvm::DILocation *callOf(InlineSite site);
  llvm::DILocation *inlinedAt(llvm::DILocation *own, InlineSite site);

  const Function &fn;
  Originals &originals;
  llvm::DISubprogram *subprogram;
  /// For each call that the input had inlined already (or null) and each site, the inlined-at node.
  llvm::DenseMap<std::pair<llvm::DILocation *, InlineSite>, llvm::DILocation *> calls;
  llvm::DenseMap<Block, llvm::MDNode *> loopIds;
};

} // namespace hone
