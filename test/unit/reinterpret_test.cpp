// Taking values apart by bytes must agree with reading them from memory. On constants everything folds.
#include "simplify/reinterpret.h"

#include <gtest/gtest.h>

namespace hone {
namespace {

constexpr Type Byte = Type::integer(8), Short = Type::integer(16), Word = Type::integer(32);
constexpr std::array Types = {Byte,
                              Short,
                              Type::integer(24),
                              Word,
                              Type::integer(64),
                              Type::pointer(),
                              Type::floating(FloatFormat::Single),
                              Type::vector(Byte, 2),
                              Type::vector(Byte, 8),
                              Type::vector(Short, 2),
                              Type::vector(Short, 4),
                              Type::vector(Word, 2)};

class Reinterpret : public testing::TestWithParam<bool> {
protected:
  Reinterpret() {
    module.types.bigEndian = GetParam();
    module.types.addPointerLayout({});
    Global &variable = module.globals[memory];
    variable.hasKnownContents = true;
    variable.size = 8;
    variable.initializer = {{.kind = Piece::Kind::Data, .type = Byte, .size = 8}};
  }

  Value read(const std::string &bytes, Type type, uint64_t offset = 0) {
    module.globals[memory].initializer[0].data = bytes.data();
    return foldConstantLoad(fn, type, memory, offset);
  }

  Module module;
  GlobalId memory = module.globals.add({});
  Function fn{module, module.globals.add({})};
  Builder builder{fn, fn.terminator(fn.entry())};
};

TEST_P(Reinterpret, AgreesWithMemory) {
  const std::string before = "abcdefgh", written = "STUVWXYZ";
  for (Type whole : Types)
    for (Type part : Types)
      for (uint64_t offset = 0, size = module.types.size(part); offset + size <= module.types.size(whole);
           ++offset) {
        EXPECT_EQ(extractBytes(builder, read(before, whole), offset, part), read(before, part, offset));
        std::string after = std::string(before).replace(offset, size, written, 0, size);
        EXPECT_EQ(insertBytes(builder, read(before, whole), offset, read(written, part)), read(after, whole));
      }
  for (Type type : Types)
    EXPECT_EQ(splatByte(builder, fn.constInt(Byte, 'x'), type), read("xxxxxxxx", type));
}

TEST_P(Reinterpret, KeepsPoisonToItsOwnBytes) {
  Value seven = fn.constInt(Byte, 7);
  EXPECT_EQ(extractBytes(builder, insertBytes(builder, fn.poison(Word), 1, seven), 1, Byte), seven);
  Value sevens = splatByte(builder, seven, Word);
  EXPECT_EQ(extractBytes(builder, insertBytes(builder, sevens, 1, fn.poison(Byte)), 0, Byte), seven);
}

TEST_P(Reinterpret, RefusesWhatMemoryWouldNotGiveBack) {
  module.types.addPointerLayout({.addressSpace = 7, .integral = false});
  EXPECT_TRUE(canReinterpret(module.types, Type::pointer(), Type::vector(Word, 2)));
  EXPECT_FALSE(canReinterpret(module.types, Type::pointer(), Type::pointer(1)));
  EXPECT_FALSE(canReinterpret(module.types, Type::pointer(7), Type::integer(64)));
  EXPECT_FALSE(canReinterpret(module.types, Type::boolean(), Byte));
}

INSTANTIATE_TEST_SUITE_P(BothByteOrders, Reinterpret, testing::Bool());

} // namespace
} // namespace hone
