"""Calls that throw, and landing pads that catch, clean up and resume. The driver catches the rest."""

from __future__ import annotations

from random import Random

from .builder import Action, Block, Value, constant
from .statements import Effects, Statements

PERSONALITY = "personality ptr @__gxx_personality_v0"
THROWN_TYPES = ("@_ZTIi", "@_ZTIl")  # C++'s int and long

# `@throw_quietly` touches none of the program's memory, so only its unwinding keeps accesses in place.
THROWERS = """
@_ZTIi = external constant ptr
@_ZTIl = external constant ptr
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64) nounwind
declare void @__cxa_throw(ptr, ptr, ptr) noreturn
declare ptr @__cxa_begin_catch(ptr) nounwind
declare void @__cxa_end_catch() nounwind

define internal void @throw_if(i1 %condition, ptr %type) {
  br i1 %condition, label %throw, label %return
throw:
  %exception = call ptr @__cxa_allocate_exception(i64 8)
  call void @__cxa_throw(ptr %exception, ptr %type, ptr null)
  unreachable
return:
  ret void
}

define void @throw_quietly(i1 %condition, ptr %type)
    noinline optnone memory(argmem: read, inaccessiblemem: readwrite) {
  call void @throw_if(i1 %condition, ptr %type)
  ret void
}

define i64 @catch_all(ptr %exception) noinline optnone nounwind {
  call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_end_catch()
  ret i64 -77
}
"""


class Unwinding(Statements):
    def __init__(self, random: Random, effects: Effects, budget: int) -> None:
        super().__init__(random, effects, budget)
        self.pad: Block | None = None  # where calls unwind to
        self.may_throw = effects == Effects.WRITE
        self.suffix = PERSONALITY
        self.helper_counts = (0, 1, 2, 2)

    def more_statements(self) -> list[Action[None]]:
        return [
            *super().more_statements(),
            ((4 if self.pad else 0.5) * self.may_throw, lambda: self.throw_if(self.rare_condition())),
            (1.5 * self.may_throw, self.checked_division),
            (1.5 * self.may_throw, self.interrupted_stores),
            (2 * bool(self.pad and self.helpers), lambda: self.observe(self.call())),
            ((1 if self.pad else 5) * self.may_throw * (self.budget > 0), self.protected_region),
        ]

    def call_function(self, type: str, callee: str) -> Value:
        if not self.pad:
            return super().call_function(type, callee)
        normal = self.new_block("returned")
        text = f"invoke {type} {callee} to {self.edge(normal)} unwind {self.edge(self.pad)}"
        result = self.instruction(type, text)
        self.enter(normal)
        return result

    def rare_condition(self) -> Value:
        return (
            self.condition()
            if self.chance(0.5)
            else self.icmp("eq", self.existing("i32"), self.literal("i32"))
        )

    def throw_if(self, condition: Value) -> None:
        thrower = self.choose("throw_if", "throw_quietly")
        self.call_function("void", f"@{thrower}({condition}, ptr {self.choose(*THROWN_TYPES)})")

    def checked_division(self) -> None:
        """Only the call before it keeps this division from trapping."""
        divisor = self.existing()
        division = f"udiv {self.operand(divisor.type)}, {divisor.name}"
        if self.chance(0.5):  # which is then partly redundant
            then, join = self.new_block("then"), self.new_block("join")
            self.branch(self.icmp("sgt", divisor, constant(divisor.type, 0)), then, join)
            self.enter(then)
            self.observe(self.emit(divisor.type, division))
            self.store()
            self.jump(join)
            self.enter(join)
        self.throw_if(self.icmp("eq", divisor, constant(divisor.type, 0)))
        self.observe(self.emit(divisor.type, division))

    def interrupted_stores(self) -> None:
        """Only whoever catches the exception sees the first of them."""
        pointer, type = self.place()
        self.store_to(pointer, self.operand(type))
        self.throw_if(self.rare_condition())
        self.store_to(pointer, self.operand(type))

    def protected_region(self) -> None:
        outer, pad, join = self.pad, self.new_block("pad"), self.new_block("join")
        self.pad = pad
        self.statements(4)
        self.pad = outer
        self.jump(join)
        if pad.edges:
            self.enter(pad)
            self.handle(join)
        self.enter(join)

    def handle(self, join: Block) -> None:
        caught = self.choose("null", "null", *THROWN_TYPES, "")
        cleans_up = not caught or self.chance(0.3)
        clauses = "cleanup " * cleans_up + f"catch ptr {caught}" * bool(caught)
        landed = self.temporary("{ ptr, i32 }", f"landingpad {{ ptr, i32 }} {clauses}")
        if caught != "null":
            handler, onward = self.new_block("handler"), self.new_block("resume")
            if caught:
                selector = self.temporary("i32", f"extractvalue {landed}, 1")
                wanted = self.temporary("i32", f"call i32 @llvm.eh.typeid.for(ptr {caught})")
                self.branch(self.temporary("i1", f"icmp eq {selector}, {wanted.name}"), handler, onward)
                self.enter(onward)
            for _ in range(self.random.randint(0, 2) * cleans_up):
                self.store()
            self.statement(f"resume {landed}")
            if not caught:
                return
            self.enter(handler)
        self.statement(f"call i64 @catch_all({self.temporary('ptr', f'extractvalue {landed}, 0')})")
        if self.chance(0.7):
            self.statements(2)
        self.jump(join)
