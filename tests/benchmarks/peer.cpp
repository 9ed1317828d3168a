#include "tests/benchmarks/peer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <kissfft/kissfft.hh>
#include <random>

namespace hat::peer {
namespace {

Target open_target(std::size_t platform_index, std::size_t device_index) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> devices;
  platforms.at(platform_index).getDevices(CL_DEVICE_TYPE_ALL, &devices);
  const cl::Device& device = devices.at(device_index);
  const cl::Context context(device);
  return {platforms[platform_index], device, context, cl::CommandQueue(context, device)};
}

}  // namespace

int run_peer(std::span<char*> arguments, const std::function<double(Target&, std::size_t size)>& run) {
  if (arguments.size() < 4) {
    fmt::print(stderr, "usage: {} PLATFORM DEVICE SIZE...\n", arguments.front());
    return 2;
  }
  try {
    Target target = open_target(std::stoul(arguments[1]), std::stoul(arguments[2]));
    for (const char* text : arguments.subspan(3)) {
      const std::size_t size = std::stoul(text);
      fmt::print("{{\"size\": {}, \"seconds\": {}}}\n", size, run(target, size));
      std::fflush(stdout);
    }
    return 0;
  } catch (const cl::Error& error) {
    fmt::print(stderr, "{} failed with {}\n", error.what(), error.err());
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
  }
  return 1;
}

void expect_success(int status, std::string_view call) {
  if (status != 0) throw std::runtime_error(fmt::format("{} failed with {}", call, status));
}

double time_calls(const Target& target, const std::function<void()>& enqueue) {
  const auto time_each = [&](int calls) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call) enqueue();
    target.queue.finish();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
  };
  time_each(1);
  const int calls = static_cast<int>(std::clamp(0.01 / time_each(1), 1.0, 100.0));
  std::array<double, 9> times{};
  for (double& time : times) time = time_each(calls);
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

std::vector<float> random_floats(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<float> values(count);
  for (float& value : values) value = std::uniform_real_distribution<float>(-1, 1)(random);
  return values;
}

cl::Buffer repeated(const Target& target, std::span<const float> values, std::size_t count) {
  cl::Buffer buffer(target.context, CL_MEM_READ_WRITE, count * sizeof(float));
  for (std::size_t at = 0; at < count; at += values.size()) {
    const auto piece = values.first(std::min(values.size(), count - at));
    target.queue.enqueueWriteBuffer(buffer, CL_TRUE, at * sizeof(float), piece.size_bytes(), piece.data());
  }
  return buffer;
}

cl::Buffer poisoned(const Target& target, std::size_t count) {
  return repeated(target, std::vector(1 << 20, -1e30F), count);
}

void verify(const Target& target, const cl::Buffer& buffer, std::size_t count,
            std::span<const double> expected, double tolerance) {
  for (std::size_t at = 0; at < count; at += expected.size()) {
    std::vector piece(std::min(expected.size(), count - at), -1e30F);
    target.queue.enqueueReadBuffer(buffer, CL_TRUE, at * sizeof(float), piece.size() * sizeof(float),
                                   piece.data());
    for (std::size_t i = 0; i < piece.size(); ++i) {
      if (std::abs(piece[i] - expected[i]) <= tolerance) continue;
      throw std::runtime_error(
          fmt::format("wrong result: element {} is {}, expected {}", at + i, piece[i], expected[i]));
    }
  }
}

FftProblem::FftProblem(const Target& target, std::size_t batch)
    : floats(2 * points * batch),
      different_signals(random_floats(3 * 2 * points, 1)),
      signals(repeated(target, different_signals, floats)),
      spectra(poisoned(target, floats)) {}

void FftProblem::verify_spectra(const Target& target) const {
  using Complex = std::complex<double>;
  const std::vector<double> input(different_signals.begin(), different_signals.end());
  std::vector<double> expected(input.size());
  const kissfft<double> forward(points, false);
  for (std::size_t at = 0; at < input.size(); at += 2 * points) {
    forward.transform(reinterpret_cast<const Complex*>(&input[at]),
                      reinterpret_cast<Complex*>(&expected[at]));
  }
  // A thousandth of a typical element: a peer may use native_sin, and only has to be an FFT.
  verify(target, spectra, floats, expected, 1e-3 * std::sqrt(points / 3.0));
}

}  // namespace hat::peer
