// Small fixed-size geometry, a stencil and an iterative solver, through Eigen's expression templates.
#include <Eigen/Geometry>

#include "corpus.h"

using namespace Eigen;

template <typename Dense> static void fill(Dense &dense, uint64_t &seed) {
  for (Index i = 0; i < dense.size(); i++)
    dense(i) = next_unit(&seed);
}

static double geometry(uint64_t &seed) {
  Quaterniond turn = Quaterniond::Identity();
  Vector3d place(1, 2, 3), axis;
  Matrix4d mix;
  double sum = 0;
  for (int step = 0; step < 20000; step++) {
    fill(axis, seed);
    fill(mix, seed);
    turn = (turn * Quaterniond(1, axis.x(), axis.y(), axis.z())).normalized();
    place = (turn.toRotationMatrix() * place + place.cross(axis)).normalized();
    mix.diagonal().array() += 4;
    sum += place.dot(axis) + (mix.inverse() * mix.transpose()).trace();
  }
  return sum;
}

static double diffusion(uint64_t &seed) {
  constexpr int Inner = 94;
  ArrayXXd heat(Inner + 2, Inner + 2), next;
  fill(heat, seed);
  auto shifted = [&](int row, int column) { return heat.block(row, column, Inner, Inner); };
  for (int step = 0; step < 200; step++) {
    next = 0.2 * (shifted(1, 1) + shifted(0, 1) + shifted(2, 1) + shifted(1, 0) + shifted(1, 2));
    shifted(1, 1) = next.min(0.9);
  }
  return heat.square().sum();
}

static double conjugateGradients(uint64_t &seed) {
  constexpr int Size = 80;
  MatrixXd root(Size, Size);
  VectorXd residual(Size), solution = VectorXd::Zero(Size);
  fill(root, seed);
  fill(residual, seed);
  const MatrixXd system = root.transpose().lazyProduct(root);
  VectorXd direction = residual, image(Size);
  for (int step = 0; step < 300; step++) {
    image.noalias() = system * direction;
    double before = residual.squaredNorm(), length = before / direction.dot(image);
    solution += length * direction;
    residual -= length * image;
    direction = residual + residual.squaredNorm() / before * direction;
  }
  return solution.norm();
}

int main(int argc, char **argv) {
  uint64_t seed = 11;
  for (int round = rounds_from(argc, argv); round > 0; round--)
    for (auto part : {geometry, diffusion, conjugateGradients})
      printf("%.17g\n", part(seed));
  return 0;
}
