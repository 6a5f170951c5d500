// Which of LLVM's opcodes, intrinsics, predicates and flags is which of hone's. Both directions read these.
#pragma once

#include "ir/attributes.h"
#include "ir/operation.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"

namespace hone {

/// For the instructions that have a single counterpart; `Op::None` or 0 for the others.
Op opOfInstruction(unsigned opcode);
unsigned instructionOfOp(Op op);

Op opOfIntrinsic(llvm::Intrinsic::ID id);
llvm::Intrinsic::ID intrinsicOfOp(Op op);

IntPredicate decodeIntPredicate(llvm::CmpInst::Predicate predicate);
llvm::CmpInst::Predicate encodeIntPredicate(IntPredicate predicate);

Flags decodeFlags(const llvm::Instruction &inst);
/// Sets those of `flags` that the instruction can have.
void encodeFlags(Flags flags, llvm::Instruction &inst);

/// The attributes that are just present or absent.
ArrayRef<std::pair<llvm::Attribute::AttrKind, Attr>> functionAttributeNames();
ArrayRef<std::pair<llvm::Attribute::AttrKind, Fact>> valueAttributeNames();

/// The name of an operand of `!llvm.loop`, such as "llvm.loop.unroll.count"; empty if it is no hint.
StringRef hintName(const llvm::Metadata *operand);

} // namespace hone
