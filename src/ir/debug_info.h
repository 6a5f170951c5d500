// Debug locations and variable records. They travel with the code and never change a decision.
#pragma once

#include "ir/operation.h"

namespace hone {

/// A location of the input, as seen through the inlinings that hone has done since.
class DebugLoc {
public:
  DebugLoc() = default;
  explicit DebugLoc(SourceLoc source) : sourceIndex(source.index) {}

  explicit operator bool() const { return sourceIndex != 0; }
  SourceLoc source() const { return SourceLoc(sourceIndex); }
  InlineSite inlinedAt() const { return site; }
  bool hasLine() const { return !lineDropped; }

  /// The same scope on line 0, for code that no longer belongs to one line.
  DebugLoc withoutLine() const {
    DebugLoc result = *this;
    result.lineDropped = true;
    return result;
  }
  DebugLoc withInlinedAt(InlineSite inlinedAt) const {
    DebugLoc result = *this;
    result.site = inlinedAt;
    return result;
  }
  bool operator==(const DebugLoc &) const = default;

private:
  uint32_t sourceIndex : 31 = 0;
  uint32_t lineDropped : 1 = 0;
  InlineSite site;
};

/// Says where a source variable is, from just before some instruction on. Its operands are not uses: they
/// follow replacements, and read as "optimized out" once the value is gone.
struct DebugRecord {
  enum class Kind : uint8_t {
    Value,   ///< The variable is the operand.
    Declare, ///< The variable lives at the operand, always.
    Label,
  };
  Kind kind = Kind::Value;
  bool isLowPart = false; ///< Whether the only operand is wider than the value that it stands for.
  VariableId variable;
  DebugLoc loc;
  /// With a size, the record covers only these bits of what `variable` stands for.
  uint32_t fragmentOffset = 0, fragmentSize = 0;
  int64_t addend = 0; ///< Added to the only operand.
  SmallVector<Value, 1> operands;
  /// In the place of an only operand. As a value it would take an id, and so change those of later values,
  /// which passes sort and hash.
  Operation constant;
};

} // namespace hone
