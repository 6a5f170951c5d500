@format = constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  %slot = alloca i8
  store i8 -1, ptr %slot
  %byte = load i8, ptr %slot
  %negative = or i8 %byte, -128
  %wide = sext i8 %negative to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %wide)
  ret i32 0
}
