// Applications that work on a picture.
#include "selftest/harness/pace.hpp"
#include "selftest/harness/verify.hpp"
#include "selftest/hat/bounded.hpp"
#include "selftest/hat/hat_run.hpp"
#include "selftest/hat/parts.hpp"

namespace hat {
namespace {

struct MandelSteps {
  std::size_t count = 0;
  bool certain = true;  ///< Otherwise rounding decides how many more there are.
};

MandelSteps mandel_steps(double x, double y, std::size_t most) {
  Bounded re;
  Bounded im;
  for (std::size_t steps = 0; steps < most; ++steps) {
    const Bounded norm = re * re + im * im;
    if (std::abs(norm.value - 4) <= norm.error) return {steps, false};
    if (norm.value > 4) return {steps};
    const Bounded next = re * re - im * im + x;
    im = 2 * re * im + y;
    re = next;
  }
  return {most};
}

void test_hat_mandel(Session& session) {
  constexpr std::size_t most_steps = 64;
  HatRun run(session, {"mandel.cl"});
  const std::size_t side = paced_count(session, Seconds(0.01), 20000, 32, by_level(session, 128, 1024));
  const float pitch = 3.0F / static_cast<float>(side);
  const auto colours = session.random_values<cl_int>(most_steps + 1, 0, 0xffffff);
  const auto picture = run.buffer({side, side}, poisoned<cl_int>(side * side));
  run.dispatch("mandel", side * side, {wo(picture), ro(run.array(colours)), pitch});
  std::vector<cl_int> expected;
  for (std::size_t y = 0; y < side; ++y) {
    for (std::size_t x = 0; x < side; ++x) {
      const auto steps = mandel_steps(static_cast<double>(x) * pitch - 2.25,
                                      static_cast<double>(y) * pitch - 1.5, most_steps);
      const auto possible = std::span(colours).subspan(steps.count, steps.certain ? 1 : std::dynamic_extent);
      const cl_int actual = picture.values[expected.size()];
      expected.push_back(std::count(possible.begin(), possible.end(), actual) > 0 ? actual
                                                                                  : possible.front());
    }
  }
  verify_equal("the picture", picture.values, expected);
}

void test_hat_life(Session& session) {
  constexpr std::size_t width = 22;
  constexpr std::size_t height = 15;
  constexpr std::size_t cells = width * height;
  constexpr int generations = 5;
  HatRun run(session, {"life.cl"});
  auto expected = session.random_values<cl_char>(2 * cells, -1, 0);
  const auto grid = run.buffer({width, height}, expected);
  const auto control = run.buffer<cl_int>({}, {0, cells});
  for (int generation = 0; generation < generations; ++generation) {
    run.dispatch("life", cells, {ro(control), rw(grid)});
    const auto before = std::span(expected).subspan(control.values[0], cells);
    for (std::size_t cell = 0; cell < cells; ++cell) {
      int neighbours = before[cell] != 0 ? -1 : 0;  // The sum below counts the cell itself.
      for (const std::size_t y : {cell / width + height - 1, cell / width, cell / width + 1}) {
        for (const std::size_t x : {cell + width - 1, cell, cell + 1})
          neighbours -= before[y % height * width + x % width];
      }
      expected[control.values[1] + cell] = neighbours == 3 || (neighbours == 2 && before[cell] != 0) ? -1 : 0;
    }
    run.verify(fmt::format("generation {}", generation + 1), grid, expected);
    std::swap(control.values[0], control.values[1]);
  }
}

void test_hat_integral_image(Session& session) {
  constexpr cl_int side = 56;
  constexpr cl_int window = 8;
  constexpr cl_int places = side - window;
  constexpr cl_int threshold = window * window * 125;
  HatRun run(session, {"integral_image.cl"});
  const auto pixels = session.random_values<cl_int>(side * side, 0, 255);
  const auto image = run.buffer({side, side}, pixels);
  run.dispatch("integrate", side, {rw(image), side, 1});
  run.dispatch("integrate", side, {rw(image), 1, side});
  auto integral = pixels;
  for (int i = 0; i < side * side; ++i) integral[i] += i % side > 0 ? integral[i - 1] : 0;
  for (int i = side; i < side * side; ++i) integral[i] += integral[i - side];
  verify_equal("the integral image", image.values, integral);

  std::vector<cl_int> bright;
  for (int place = 0; place < places * places; ++place) {
    const int corner = place / places * side + place % places;
    int sum = 0;
    for (int i = 0; i < window * window; ++i)
      sum += pixels[corner + (i / window + 1) * side + i % window + 1];
    if (sum > threshold) bright.push_back(corner);
  }
  // The count, then the list.
  const auto hits = run.buffer({places * places}, poisoned<cl_int>(places * places + 1));
  hits.values[0] = 0;
  run.dispatch("findBright", {places, places}, {ro(image), rw(hits), window, threshold});
  verify_equal("the count of atomic_inc", hits.values.first(1),
               std::vector{static_cast<cl_int>(bright.size())});
  const auto listed = hits.values.subspan(1, bright.size());
  std::sort(listed.begin(), listed.end());
  verify_equal("the bright windows, sorted", listed, bright);
}

}  // namespace

std::vector<TestCase> hat_image_tests() {
  return {
      {{"hat.mandel", "HAT: the Mandelbrot set, a loop that diverges"}, test_hat_mandel},
      {{"hat.life", "HAT: Life on signed bytes, steered by a struct that the host changes"}, test_hat_life},
      {{.id = "hat.integral-image",
        .description = "HAT: an integral image, and a list built with atomic_inc",
        .cost = 2},
       test_hat_integral_image},
  };
}

}  // namespace hat
