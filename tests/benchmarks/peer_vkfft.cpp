// VkFFT on the transform of bench.fft. SIZE is the batch.
#include "tests/benchmarks/peer.hpp"

#define VKFFT_BACKEND 3  // OpenCL
#include <vkFFT.h>

namespace hat::peer {
namespace {

double time_vkfft(Target& target, std::size_t batch) {
  FftProblem problem(target, batch);
  std::uint64_t bytes = problem.floats * sizeof(float);
  VkFFTConfiguration configuration{};
  configuration.FFTdim = 1;
  configuration.size[0] = FftProblem::points;
  configuration.numberBatches = batch;
  configuration.makeForwardPlanOnly = 1;
  configuration.platform = &target.platform();
  configuration.device = &target.device();
  configuration.context = &target.context();
  configuration.isInputFormatted = 1;
  configuration.inputBuffer = &problem.signals();
  configuration.inputBufferSize = &bytes;
  configuration.buffer = &problem.spectra();
  configuration.bufferSize = &bytes;
  VkFFTApplication application{};
  expect_success(initializeVkFFT(&application, configuration), "initializeVkFFT");
  VkFFTLaunchParams launch{};
  launch.commandQueue = &target.queue();
  const double seconds =
      time_calls(target, [&] { expect_success(VkFFTAppend(&application, -1, &launch), "VkFFTAppend"); });
  deleteVkFFT(&application);
  problem.verify_spectra(target);
  return seconds;
}

}  // namespace
}  // namespace hat::peer

int main(int argc, char** argv) {
  return hat::peer::run_peer(std::span(argv, argc), hat::peer::time_vkfft);
}
