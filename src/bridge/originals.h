// The LLVM objects behind hone's ids. Import fills these tables, and export reads them.
#pragma once

#include "ir/function.h"

#include "llvm/IR/Attributes.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Module.h"

namespace hone {

struct Originals {
  struct Call {
    struct Bundle {
      StringRef tag;
      unsigned operands;
    };
    llvm::AttributeList attributes;
    SmallVector<Bundle, 0> bundles;
  };
  using Attachments = SmallVector<std::pair<unsigned, llvm::MDNode *>, 4>;
  /// Metadata is valid only on the kind of instruction that it came with.
  struct Metadata {
    Op op = Op::None;
    Type type;
    Attachments attachments;
  };
  struct Variable {
    llvm::DINode *node = nullptr; ///< A local variable or a label.
    llvm::DIExpression *expression = nullptr;
    bool hasArgumentList = false;
    bool isDeclared = false; ///< The expression was written for an address.
  };

  explicit Originals(llvm::Module &module) : module(module) {}

  /// The opcode under which metadata is filed: a call may become an invoke, and back.
  static Op metadataClass(Op op) { return op == Op::Invoke ? Op::Call : op; }

  llvm::Module &module;
  llvm::BumpPtrAllocator strings;
  std::vector<llvm::Type *> tableTypes;
  Pool<GlobalId, llvm::GlobalValue *> globals;
  Pool<SignatureId, llvm::FunctionType *> signatures;
  Pool<CallSiteId, Call> callSites;
  Pool<AttributeSetId, llvm::AttributeSet> attributeSets;
  Pool<NotesId, Metadata> notes;
  Pool<LoopHintsId, llvm::MDNode *> loopHints;
  Pool<TbaaTag, llvm::MDNode *> tbaaTags;
  Pool<CarriedId, llvm::Value *> carried;
  /// Copies that belong to no function, and whose operands are constants.
  Pool<OpaqueId, llvm::unique_value> opaque;
  Pool<LabelId, llvm::BasicBlock *> labels;
  Pool<SourceLoc, llvm::DILocation *> locations;
  Pool<VariableId, Variable> variables;
  /// The name of each sign extension that a getelementptr did to a narrow index, and can do again.
  NameId implicitExtension;
};

/// Deletes all instructions, and all blocks but the entry and those whose address is taken: deleting one of
/// those would turn its `blockaddress` into a junk constant.
void emptyBody(llvm::Function &function);

} // namespace hone
