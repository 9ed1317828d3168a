#include "selftest/benchmarks/fft_plan.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "scanner/base/text.hpp"
#include "selftest/benchmarks/shape.hpp"

namespace hat {

FftPlan::FftPlan(Session& session, int size_bits) : wide_(has_wide_vectors(session)) {
  // Only the build tells how large a group the kernels' registers allow.
  for (std::size_t limit = std::bit_floor(std::min<std::size_t>(session.traits.max_work_group, 256));;
       limit /= 2) {
    choose_shape(session, size_bits, limit);
    const cl::Program program = build_benchmark(
        session, "fft.cl", float_type, static_cast<int>(lanes_),
        fmt::format("-DHELD_BITS={} -DFIRST_BITS={} -DSECOND_BITS={} -DFIRST_COLUMNS={} -DSECOND_COLUMNS={}",
                    held_bits_, bits_[0], bits_[1], columns_[0], columns_[1]));
    kernels_ = {session.kernel(program, "fft_first_pass"), session.kernel(program, "fft_second_pass")};
    const auto fits = [&](int pass) { return group(pass) <= session.largest_group(kernels_.at(pass)); };
    if (limit == 1 || (fits(0) && fits(1))) break;
  }
  roots_ = session.upload(roots());
}

void FftPlan::choose_shape(const Session& session, int size_bits, std::size_t largest_group) {
  held_bits_ = (size_bits + 3) / 4;
  const int rest = size_bits - 2 * held_bits_;
  bits_ = {rest - rest / 2, rest / 2};
  const std::size_t held = std::size_t{1} << held_bits_;
  const auto fits = [&](int pass) {
    const std::size_t part = held * columns_.at(pass) * ((std::size_t{1} << bits_.at(pass)) + 1);
    return group(pass) <= largest_group &&
           (wide_ ? 2 : 1) * part * sizeof(cl_float) <= session.traits.local_memory;
  };
  // Sixteen columns make a whole 128-byte line of each row.
  for (const int pass : {0, 1}) {
    columns_.at(pass) = std::min<std::size_t>(16, held);
    while (!fits(pass) && columns_.at(pass) > 1) columns_.at(pass) /= 2;
    while (!fits(pass) && bits_.at(pass) > 0) --bits_.at(pass);
  }
  const std::size_t widest = wide_ ? arithmetic_lanes(session, float_type) : 1;
  lanes_ = std::min({widest, columns_[0], columns_[1]});
}

std::vector<cl_float> FftPlan::roots() const {
  std::vector<cl_float> roots(2);
  std::size_t span = std::size_t{1} << held_bits_;
  for (const int levels : {bits_[0], held_bits_, bits_[1]}) {
    roots.resize(2 * span * (levels + 1));
    for (int level = 0; level < levels; ++level) {
      for (std::size_t k = 0; k < span; ++k) {
        const double angle = -std::numbers::pi * static_cast<double>(k) / static_cast<double>(span << level);
        roots[2 * (span * (level + 1) + k)] = static_cast<float>(std::cos(angle));
        roots[2 * (span * (level + 1) + k) + 1] = static_cast<float>(std::sin(angle));
      }
    }
    span <<= levels;
  }
  return roots;
}

std::vector<cl::Event> FftPlan::enqueue(const cl::CommandQueue& queue, const cl::Buffer& signals,
                                        const cl::Buffer& spectra, std::size_t batch) {
  kernels_[0].setArg(0, signals);
  kernels_[0].setArg(1, spectra);
  kernels_[0].setArg(2, roots_);
  kernels_[0].setArg(3, cl_uint{0});
  kernels_[1].setArg(0, spectra);
  kernels_[1].setArg(1, roots_);
  kernels_[1].setArg(2, cl_uint{0});
  std::vector<cl::Event> events(2);
  for (const int pass : {0, 1}) {
    const std::size_t items = (points() >> (held_bits_ + bits_.at(pass))) / columns_.at(pass) * group(pass);
    queue.enqueueNDRangeKernel(kernels_.at(pass), cl::NullRange, {items, batch}, {group(pass), 1}, nullptr,
                               &events[pass]);
  }
  return events;
}

}  // namespace hat
