// A little of everything that older releases of LLVM wrote differently: pointers with types, memory
// attributes, constant expressions, intrinsics, exceptions, atomics and debug records.
extern "C" int printf(const char *, ...);

struct Shape {
  virtual int area() const = 0;
};

struct Box : Shape {
  Box(int width, int height) : sides{width, height} {}
  int area() const override { return sides[0] * sides[1]; }
  int sides[2];
};

static int destroyed;
struct Guard {
  ~Guard() { __atomic_add_fetch(&destroyed, 1, __ATOMIC_SEQ_CST); }
};

static int table[8] = {3, 1, 4, 1, 5, 9, 2, 6};
static int *middle = &table[4];

static int sum(int count, ...) {
  __builtin_va_list values;
  __builtin_va_start(values, count);
  int total = 0;
  while (count-- > 0)
    total += __builtin_va_arg(values, int);
  __builtin_va_end(values);
  return total;
}

static int checkedArea(const Shape &shape) {
  Guard guard;
  if (shape.area() > 20)
    throw shape.area();
  return shape.area();
}

int main() {
  int total = 0, thrown = 0;
  for (int i = 0; i < 4; ++i) {
    Box box(table[i], 0);
    Box copy = box;
    copy.sides[1] = middle[i];
    try {
      total += checkedArea(copy) + checkedArea(Box(i, 10));
    } catch (int area) {
      thrown += area;
    }
  }
  printf("%d %d %d %d\n", total, thrown, destroyed, sum(3, 1, 2, 3));
}
