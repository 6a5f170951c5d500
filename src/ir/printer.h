// Prints hone's IR for people to read. Nothing parses it.
#pragma once

#include "ir/function.h"

#include "llvm/Support/raw_ostream.h"

namespace hone {

void print(const Function &fn, llvm::raw_ostream &out);

/// As `print`, but `annotate` may write whole lines before each instruction, and after each block's label
/// (where it gets no instruction).
void print(const Function &fn, llvm::raw_ostream &out, llvm::function_ref<void(Block, Value)> annotate);

std::string toString(const TypeTable &types, Type type);
/// As an operand: `%name.7`, `%7`, or a constant.
std::string toString(const Function &fn, Value v);
/// `name.3` or `b3`.
std::string toString(const Function &fn, Block b);
/// The whole instruction, on one line.
std::string describe(const Function &fn, Value inst);

} // namespace hone
