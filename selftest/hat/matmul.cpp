// The matrix-multiply ladder: one product, each rung tuned further than the last.
#include "selftest/harness/measure.hpp"
#include "selftest/harness/pace.hpp"
#include "selftest/harness/verify.hpp"
#include "selftest/hat/halves.hpp"
#include "selftest/hat/hat_run.hpp"
#include "selftest/hat/parts.hpp"

namespace hat {
namespace {

enum class RungShape {
  rows,      ///< A work-item a row.
  elements,  ///< A work-item an element.
  tiles,     ///< The same, in groups of 16 x 16.
  blocks,    ///< A work-item for 4 x 4 elements, in groups of 16 x 16.
};

struct Rung {
  const char* name;
  const char* description;
  const char* file;
  RungShape shape;
  /// What a multiply-add costs it, in the operations that device_pace() counts. It only chooses the size.
  double effort;
  bool half = false;
};

constexpr auto rungs = std::to_array<Rung>({
    {"1d", "a work-item for each row", "matmul_1d.cl", RungShape::rows, 30},
    {"2d", "a work-item for each element", "matmul_2d.cl", RungShape::elements, 8},
    {"coalesced", "neighbours read neighbouring memory", "matmul_coalesced.cl", RungShape::elements, 4},
    {"local-tiles", "16 x 16 tiles in local memory", "matmul_local_tiles.cl", RungShape::tiles, 4},
    {"register-tiles", "4 x 4 sums in private memory", "matmul_register_tiles.cl", RungShape::blocks, 4},
    {"float4", "register tiles moved as float4", "matmul_float4.cl", RungShape::blocks, 4},
    {"half", "register tiles in F16", "matmul_register_tiles.cl", RungShape::blocks, 4, true},
});

/// The largest size that takes a moment at `pace` multiply-adds a second.
std::size_t matrix_size(const Session& session, const Rung& rung, double pace) {
  const double affordable = pace * by_level(session, 0.01, 1.0);
  const std::size_t least = rung.shape == RungShape::blocks ? 64 : 32;
  // A work-item a row leaves nearly all of a GPU idle.
  std::size_t size = rung.shape == RungShape::rows ? by_level(session, 256, 1024) : 1024;
  while (size > least && std::pow(size, 3) > affordable) size /= 2;
  return size;
}

/// Checks every element in quadratic time, by Freivalds's method in exact integers: a row of c, weighted at
/// random, must equal that row of a times the weighted rows of b. The weights are odd, so one wrong element
/// always shows.
void verify_matrix_product(Session& session, std::span<const float> a, std::span<const float> b,
                           std::span<const float> c, std::size_t size) {
  announce("checking the result");
  const auto weighted = [](std::span<const float> row, const std::vector<std::uint64_t>& by) {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < by.size(); ++i)
      sum += static_cast<std::uint64_t>(static_cast<std::int64_t>(row[i])) * by[i];
    return sum;
  };
  const auto is_whole = [](float value) {
    return std::abs(value) <= 0x1p24F && value == static_cast<float>(static_cast<int>(value));
  };
  std::vector<std::uint64_t> weights(size);
  for (auto& weight : weights) weight = session.random() | 1U;
  std::vector<std::uint64_t> rows_of_b(size);
  for (std::size_t k = 0; k < size; ++k) rows_of_b[k] = weighted(b.subspan(k * size), weights);
  for (std::size_t row = 0; row < size; ++row) {
    const auto actual = c.subspan(row * size, size);
    if (std::all_of(actual.begin(), actual.end(), is_whole) &&
        weighted(actual, weights) == weighted(a.subspan(row * size), rows_of_b)) {
      continue;
    }
    std::vector<float> expected(size);
    for (std::size_t i = 0; i < b.size(); ++i) expected[i % size] += a[row * size + i / size] * b[i];
    verify_equal(fmt::format("row {} of the {} x {} product", row, size, size), actual, expected);
  }
}

/// Multiplies once as HAT does, then times the kernel alone; verifies after each.
Timing climb_rung(Session& session, HatRun& run, const Rung& rung, std::size_t size,
                  const std::vector<HatArgument>& arguments, const std::function<void()>& verify) {
  const std::size_t side = rung.shape == RungShape::blocks ? size / 4 : size;
  const cl::NDRange global = rung.shape == RungShape::rows ? cl::NDRange(side) : cl::NDRange(side, side);
  const cl::NDRange local = rung.shape >= RungShape::tiles ? cl::NDRange(16, 16) : cl::NullRange;
  run.dispatch("matmul", global, arguments, local);
  verify();

  // Otherwise timed runs that did nothing would pass on the first result.
  HatBuffer& product = *std::get<HatBufferUse>(arguments[2]).buffer;
  const std::size_t header = product.header.size() * sizeof(cl_int);
  session.write(product.memory, poisoned<std::byte>(product.bytes.size() - header), header);
  const Timing timing =
      measure_kernel(session, run.kernel("matmul"), global, local, {.budget = Seconds(0.02)});
  run.fetch(product);
  verify();
  return timing;
}

// Whole numbers, small enough for every partial sum to be exact: below 2^24 in float and 2^11 in half.

Timing multiply_floats(Session& session, HatRun& run, const Rung& rung, std::size_t size) {
  const auto a = exact_floats(session, size * size, 4095, 1);
  const auto b = exact_floats(session, size * size, 4, 1);
  const auto c = run.padded(poisoned<float>(size * size));
  return climb_rung(session, run, rung, size,
                    {ro(run.padded(a)), ro(run.padded(b)), wo(c), static_cast<cl_int>(size)},
                    [&] { verify_matrix_product(session, a, b, c.values, size); });
}

Timing multiply_halves(Session& session, HatRun& run, const Rung& rung, std::size_t size) {
  const auto a = exact_floats(session, size * size, 2, 1);
  const auto b = exact_floats(session, size * size, 1, 1);
  const auto c = run.array(poisoned<cl_half>(size * size));
  return climb_rung(session, run, rung, size,
                    {ro(run.array(narrow_to_halves(a))), ro(run.array(narrow_to_halves(b))), wo(c),
                     static_cast<cl_int>(size)},
                    [&] { verify_matrix_product(session, a, b, widen_halves(c.values), size); });
}

void test_rung(Session& session, const Rung& rung) {
  require(!rung.half || session.traits.fp16, "cl_khr_fp16");
  HatRun run = rung.half ? HatRun(session, {"half_prelude.cl", rung.file}) : HatRun(session, {rung.file});
  for (std::size_t size = matrix_size(session, rung, device_pace(session) / rung.effort);;) {
    const Timing timing = (rung.half ? multiply_halves : multiply_floats)(session, run, rung, size);
    // A GPU's pace, gauged beside other tests, can be far too low. A CPU would compile again for a new size.
    const std::size_t fitting = matrix_size(session, rung, std::pow(size, 3) / timing.median.count());
    if (session.traits.is_cpu || fitting <= size) {
      return add_rate(session, rung.half ? "half" : "float", timing, 2 * std::pow(size, 3), "GFLOP/s",
                      fmt::format("{} x {}", size, size));
    }
    size = fitting;
  }
}

}  // namespace

std::vector<TestCase> hat_matmul_tests() {
  std::vector<TestCase> tests;
  for (const Rung& rung : rungs) {
    TestInfo info{.id = fmt::format("hat.matmul-{}", rung.name),
                  .description = fmt::format("HAT: matrix multiply, {}", rung.description),
                  .cost = 2,
                  .timed = true};
    if (rung.half) info.feature = "half precision";
    tests.push_back({info, [&rung](Session& session) { test_rung(session, rung); }});
  }
  return tests;
}

}  // namespace hat
