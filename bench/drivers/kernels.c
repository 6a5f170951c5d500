#include "kernels.h"

#include <math.h>
#include <stdlib.h>

void gemm(int n, double alpha, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      c[i * n + j] = 0;
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i * n + j] += alpha * a[i * n + k] * b[k * n + j];
  }
}

void gemm_dot(int n, const float *restrict a, const float *restrict b, float *restrict c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i * n + j] = 0;
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
    }
}

void lu_factor(int n, double *a) {
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      double factor = a[i * n + k] /= a[k * n + k];
      for (int j = k + 1; j < n; j++)
        a[i * n + j] -= factor * a[k * n + j];
    }
}

void jacobi_2d(int n, const float *in, float *out) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      out[i * n + j] = 0.2f * (in[i * n + j] + in[i * n + j - 1] + in[i * n + j + 1] + in[(i - 1) * n + j] +
                               in[(i + 1) * n + j]);
}

void heat_3d(int n, const double in[n][n][n], double out[n][n][n]) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < n - 1; k++)
        out[i][j][k] =
            in[i][j][k] + 0.125 * (in[i + 1][j][k] + in[i - 1][j][k] + in[i][j + 1][k] + in[i][j - 1][k] +
                                   in[i][j][k + 1] + in[i][j][k - 1] - 6 * in[i][j][k]);
}

void blur_3x3(int width, int height, const uint8_t *in, uint8_t *out) {
  static const int weight[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};
  for (int y = 1; y < height - 1; y++)
    for (int x = 1; x < width - 1; x++) {
      int sum = 8;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
          sum += weight[dy + 1][dx + 1] * in[(y + dy) * width + x + dx];
      out[y * width + x] = sum / 16;
    }
}

void saxpy(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}

double dot(int n, const double *x, const double *y) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}

int64_t dot_i16(int n, const int16_t *x, const int16_t *y) {
  int64_t sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}

uint32_t sum_abs_diff(int n, const uint8_t *x, const uint8_t *y) {
  uint32_t sum = 0;
  for (int i = 0; i < n; i++)
    sum += abs(x[i] - y[i]);
  return sum;
}

int range_i32(int n, const int *x) {
  int low = x[0], high = x[0];
  for (int i = 1; i < n; i++) {
    if (x[i] < low)
      low = x[i];
    if (x[i] > high)
      high = x[i];
  }
  return high - low;
}

void histogram(int n, const uint8_t *x, uint32_t *bins) {
  for (int i = 0; i < n; i++)
    bins[x[i]]++;
}

void shortest_paths(int n, int *distance) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++) {
      int to_k = distance[i * n + k];
      for (int j = 0; j < n; j++) {
        int through = to_k + distance[k * n + j];
        distance[i * n + j] = through < distance[i * n + j] ? through : distance[i * n + j];
      }
    }
}

void sparse_multiply(const Sparse *matrix, const double *x, double *y) {
  for (int row = 0; row < matrix->rows; row++) {
    y[row] = 0;
    for (int k = matrix->start[row]; k < matrix->start[row + 1]; k++)
      y[row] += matrix->value[k] * x[matrix->column[k]];
  }
}

void nbody_step(int n, Body *bodies, double dt) {
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++) {
      double delta[3], squared = 0.01;
      for (int d = 0; d < 3; d++) {
        delta[d] = bodies[i].position[d] - bodies[j].position[d];
        squared += delta[d] * delta[d];
      }
      double scale = dt / (squared * sqrt(squared));
      for (int d = 0; d < 3; d++) {
        bodies[i].velocity[d] -= delta[d] * bodies[j].mass * scale;
        bodies[j].velocity[d] += delta[d] * bodies[i].mass * scale;
      }
    }
  for (int i = 0; i < n; i++)
    for (int d = 0; d < 3; d++)
      bodies[i].position[d] += dt * bodies[i].velocity[d];
}

/* Decimation in frequency, scaled to keep the norm; the result is left in bit-reversed order. */
void fft(int n, double *re, double *im, const double *cosines, const double *sines) {
  for (int half = n / 2, stride = 1; half > 0; half /= 2, stride *= 2)
    for (int base = 0; base < n; base += 2 * half)
      for (int k = 0; k < half; k++) {
        int a = base + k, b = a + half;
        double dr = (re[a] - re[b]) * M_SQRT1_2, di = (im[a] - im[b]) * M_SQRT1_2;
        re[a] = (re[a] + re[b]) * M_SQRT1_2;
        im[a] = (im[a] + im[b]) * M_SQRT1_2;
        re[b] = dr * cosines[k * stride] + di * sines[k * stride];
        im[b] = di * cosines[k * stride] - dr * sines[k * stride];
      }
}
