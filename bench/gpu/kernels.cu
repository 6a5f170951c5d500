// The kernels of the GPU benchmark. They compile as CUDA and as HIP, and need no headers.
//
// All have one signature. `in` holds `Size` numbers between 0 and 1, and `out` has room for as many. Blocks have
// `BlockSize` threads. kernels.py gives each kernel its `n`, its `mode` and its number of threads.

#define KERNEL(name) \
  extern "C" __attribute__((global)) void name(float *__restrict out, const float *__restrict in, int n, int mode)
#define DEVICE __attribute__((device)) inline
#define SHARED __attribute__((shared))

constexpr int Size = 1 << 22, BlockSize = 256;

#ifdef __HIP__
DEVICE int threadInBlock() { return __builtin_amdgcn_workitem_id_x(); }
DEVICE int blockIndex() { return __builtin_amdgcn_workgroup_id_x(); }
DEVICE void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
#else
DEVICE int threadInBlock() { return __nvvm_read_ptx_sreg_tid_x(); }
DEVICE int blockIndex() { return __nvvm_read_ptx_sreg_ctaid_x(); }
DEVICE void barrier() { __syncthreads(); }
#endif

DEVICE int threadIndex() { return blockIndex() * BlockSize + threadInBlock(); }
DEVICE int clamp(int x, int low, int high) { return x < low ? low : x > high ? high : x; }

/// A 5 by 5 binomial blur of an n by n image.
KERNEL(stencil) {
  const float weights[5] = {1, 4, 6, 4, 1};
  int x = threadIndex() % n, y = threadIndex() / n;
  float sum = 0;
  for (int dy = -2; dy <= 2; ++dy)
    for (int dx = -2; dx <= 2; ++dx)
      sum += weights[dy + 2] * weights[dx + 2] * in[clamp(y + dy, 0, n - 1) * n + clamp(x + dx, 0, n - 1)];
  out[y * n + x] = sum / 256;
}

DEVICE float sumOverBlock(float *__restrict partial, float mine) {
  int t = threadInBlock();
  partial[t] = mine;
  barrier();
  for (int stride = BlockSize / 2; stride > 0; stride /= 2) {
    if (t < stride)
      partial[t] += partial[t + stride];
    barrier();
  }
  return partial[0];
}

/// Each block divides its n values for each thread by their sum of squares.
KERNEL(reduction) {
  SHARED float partial[BlockSize];
  int first = blockIndex() * BlockSize * n + threadInBlock();
  float squares = 0;
  for (int i = 0; i < n; ++i)
    squares += in[first + i * BlockSize] * in[first + i * BlockSize];
  float total = sumOverBlock(partial, squares);
  for (int i = 0; i < n; ++i)
    out[first + i * BlockSize] = in[first + i * BlockSize] / total;
}

/// The prefix sums of each block's values, with two buffers that change places.
KERNEL(scan) {
  SHARED float buffers[2][BlockSize];
  float *from = buffers[0], *to = buffers[1];
  int t = threadInBlock();
  from[t] = in[threadIndex()];
  for (int distance = 1; distance < n; distance *= 2) {
    barrier();
    to[t] = t >= distance ? from[t] + from[t - distance] : from[t];
    float *written = to;
    to = from;
    from = written;
  }
  out[threadIndex()] = from[t];
}

/// The product of two n by n matrices, in tiles of shared memory.
KERNEL(matrix_product) {
  constexpr int Tile = 16;
  SHARED float left[Tile][Tile], right[Tile][Tile];
  const float *a = in, *b = in + n * n;
  int x = threadInBlock() % Tile, y = threadInBlock() / Tile;
  int column = blockIndex() % (n / Tile) * Tile + x, row = blockIndex() / (n / Tile) * Tile + y;
  float sum = 0;
  for (int start = 0; start < n; start += Tile) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    barrier();
    for (int k = 0; k < Tile; ++k)
      sum += left[y][k] * right[k][x];
    barrier();
  }
  out[row * n + column] = sum;
}

/// Each block counts n values for each thread into bins, with atomics on shared memory.
KERNEL(histogram) {
  SHARED int bins[BlockSize];
  bins[threadInBlock()] = 0;
  barrier();
  for (int i = 0; i < n; ++i) {
    float value = in[(threadIndex() + i * 4099) % Size];
    __atomic_fetch_add(&bins[clamp(value * BlockSize, 0, BlockSize - 1)], 1, __ATOMIC_RELAXED);
  }
  barrier();
  out[threadIndex()] = bins[threadInBlock()];
}

struct Vector {
  float x, y, z;
  DEVICE Vector operator+(Vector other) const { return {x + other.x, y + other.y, z + other.z}; }
  DEVICE Vector operator*(float factor) const { return {x * factor, y * factor, z * factor}; }
  DEVICE float squaredLength() const { return x * x + y * y + z * z; }
};

/// The pull of n bodies on each thread's own.
KERNEL(n_body) {
  const Vector *bodies = reinterpret_cast<const Vector *>(in);
  Vector own = bodies[threadIndex()], pull = {};
  for (int i = 0; i < n; ++i) {
    Vector way = bodies[i] + own * -1;
    float softened = way.squaredLength() + 0.01f;
    pull = pull + way * (1 / (softened * softened));
  }
  out[threadIndex()] = pull.squaredLength() + n;
}

/// A recursive filter of fourth order with two kinds of feedback.
DEVICE float filter(const float *in, int t, int n, bool condition) {
  float a = t, b = 1, c = 2, d = 3;
  for (int i = 0; i < n; i++) {
    float x = in[(t + i * 32) & 0xffff];
    a = a * 0.999f + x;
    b = b * 0.998f + a;
    c = c * 0.997f + b;
    d = d * 0.996f + c;
    if (condition)
      a += in[i & 0xffff];
    else
      b -= in[(i * 3) & 0xffff] * x;
  }
  return a + b + c + d;
}

/// All threads agree on the condition, so unswitching pays.
KERNEL(uniform_condition) { out[threadIndex()] = filter(in, threadIndex(), n, mode == 1); }

/// Neighbours disagree, so a warp would run both copies of an unswitched loop.
KERNEL(divergent_condition) { out[threadIndex()] = filter(in, threadIndex(), n, (threadIndex() & 1) == mode); }

/// Four options, of which the last writes a trace.
KERNEL(uniform_flags) {
  int t = threadIndex();
  float sum = 0;
  for (int i = 0; i < n; i++) {
    float x = in[(t + i * 32) & 0xffff];
    if (mode & 2)
      x += in[(i * 5) & 0xffff];
    if (mode & 4)
      x = x / (1.0f + sum);
    if (mode & 1)
      x = x * x;
    if (mode & 8)
      out[(t + i) & 0xffff] = x;
    sum += x;
  }
  out[t] = sum;
}

#ifdef HAVE_LIBDEVICE
extern "C" {
__attribute__((device)) float __nv_expf(float), __nv_logf(float), __nv_sqrtf(float), __nv_erff(float);
}

DEVICE float normalBelow(float x) { return 0.5f + 0.5f * __nv_erff(x * 0.70710678f); }

/// The Black-Scholes prices of a call option for n maturities, summed.
KERNEL(option_prices) {
  constexpr float Rate = 0.02f, Volatility = 0.3f;
  float spot = 20 + 10 * in[2 * threadIndex()], strike = 15 + 10 * in[2 * threadIndex() + 1], sum = 0;
  for (int month = 1; month <= n; ++month) {
    float years = month / 12.0f, spread = Volatility * __nv_sqrtf(years);
    float d = (__nv_logf(spot / strike) + (Rate + Volatility * Volatility / 2) * years) / spread;
    sum += spot * normalBelow(d) - strike * __nv_expf(-Rate * years) * normalBelow(d - spread);
  }
  out[threadIndex()] = sum;
}
#endif
