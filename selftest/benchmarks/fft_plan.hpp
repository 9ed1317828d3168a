#pragma once

#include "scanner/opencl/session.hpp"

namespace hat {

/// The kernels of kernels/benchmarks/fft.cl, built for a device.
class FftPlan {
 public:
  /// For 2^size_bits points, from 2^8 to 2^19, or for fewer if the device's groups cannot hold that.
  FftPlan(Session& session, int size_bits);

  [[nodiscard]] std::size_t points() const {
    return std::size_t{1} << (2 * held_bits_ + bits_[0] + bits_[1]);
  }

  /// Forward transforms of the first `batch` signals. Returns the first and the last event.
  std::vector<cl::Event> enqueue(const cl::CommandQueue& queue, const cl::Buffer& signals,
                                 const cl::Buffer& spectra, std::size_t batch);

 private:
  void choose_shape(const Session& session, int size_bits, std::size_t largest_group);
  [[nodiscard]] std::size_t group(int pass) const { return wide_ ? 1 : columns_.at(pass) << bits_.at(pass); }
  [[nodiscard]] std::vector<cl_float> roots() const;

  bool wide_;
  int held_bits_ = 0;
  std::size_t lanes_ = 1;
  std::array<int, 2> bits_{};
  std::array<std::size_t, 2> columns_{};
  std::array<cl::Kernel, 2> kernels_;
  cl::Buffer roots_;
};

}  // namespace hat
