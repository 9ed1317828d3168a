// What the runners of other projects' libraries share. Each is called as `runner PLATFORM DEVICE SIZE...`,
// checks the library's whole output at each size, and prints a line of JSON for it.
#pragma once

#include <CL/opencl.hpp>
#include <functional>
#include <span>
#include <string_view>

namespace hat::peer {

struct Target {
  cl::Platform platform;
  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
};

/// The body of main. `run` returns the seconds that one call of the library takes at a size.
int run_peer(std::span<char*> arguments, const std::function<double(Target&, std::size_t size)>& run);

/// Throws unless a library's status is 0.
void expect_success(int status, std::string_view call);

/// The median time of a call. Calls are queued back to back, as a library's events need not cover all of
/// its kernels, so the time to launch them is hidden as far as it can be.
double time_calls(const Target& target, const std::function<void()>& enqueue);

/// Seeded, from -1 to 1.
std::vector<float> random_floats(std::size_t count, unsigned seed);

/// A buffer of `count` floats that repeats `values`.
cl::Buffer repeated(const Target& target, std::span<const float> values, std::size_t count);
cl::Buffer poisoned(const Target& target, std::size_t count);

/// Throws unless the buffer's `count` floats repeat `expected`, each within the tolerance.
void verify(const Target& target, const cl::Buffer& buffer, std::size_t count,
            std::span<const double> expected, double tolerance);

/// The transform of bench.fft: forward, out of place, of interleaved complex floats.
struct FftProblem {
  static constexpr std::size_t points = 524288;

  FftProblem(const Target& target, std::size_t batch);
  void verify_spectra(const Target& target) const;

  std::size_t floats;
  std::vector<float> different_signals;
  cl::Buffer signals;
  cl::Buffer spectra;
};

}  // namespace hat::peer
