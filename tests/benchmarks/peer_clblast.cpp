// CLBlast's product of two square float matrices. SIZE is their side.
#include <clblast_c.h>

#include "tests/benchmarks/peer.hpp"

namespace hat::peer {
namespace {

double time_clblast(Target& target, std::size_t side) {
  const std::size_t count = side * side;
  const auto a = random_floats(count, 1);
  const auto b = random_floats(count, 2);
  const cl::Buffer left = repeated(target, a, count);
  const cl::Buffer right = repeated(target, b, count);
  const cl::Buffer product = poisoned(target, count);
  const double seconds = time_calls(target, [&] {
    expect_success(
        CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, side, side, side, 1,
                     left(), 0, side, right(), 0, side, 0, product(), 0, side, &target.queue(), nullptr),
        "CLBlastSgemm");
  });

  std::vector<double> expected(count);
  for (std::size_t row = 0; row < side; ++row) {
    for (std::size_t k = 0; k < side; ++k) {
      const double factor = a[row * side + k];
      for (std::size_t column = 0; column < side; ++column) {
        expected[row * side + column] += factor * b[k * side + column];
      }
    }
  }
  verify(target, product, count, expected, 1e-6 * static_cast<double>(side));
  return seconds;
}

}  // namespace
}  // namespace hat::peer

int main(int argc, char** argv) {
  return hat::peer::run_peer(std::span(argv, argc), hat::peer::time_clblast);
}
