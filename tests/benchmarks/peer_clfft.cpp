// clFFT on the transform of bench.fft. SIZE is the batch.
#include <clFFT.h>

#include "tests/benchmarks/peer.hpp"

namespace hat::peer {
namespace {

double time_clfft(Target& target, std::size_t batch) {
  FftProblem problem(target, batch);
  clfftSetupData setup;
  expect_success(clfftInitSetupData(&setup), "clfftInitSetupData");
  expect_success(clfftSetup(&setup), "clfftSetup");
  clfftPlanHandle plan = 0;
  expect_success(clfftCreateDefaultPlan(&plan, target.context(), CLFFT_1D, &FftProblem::points),
                 "clfftCreateDefaultPlan");
  expect_success(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE), "clfftSetResultLocation");
  expect_success(clfftSetPlanBatchSize(plan, batch), "clfftSetPlanBatchSize");
  expect_success(clfftSetPlanDistance(plan, FftProblem::points, FftProblem::points), "clfftSetPlanDistance");
  expect_success(clfftBakePlan(plan, 1, &target.queue(), nullptr, nullptr), "clfftBakePlan");
  const double seconds = time_calls(target, [&] {
    expect_success(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &target.queue(), 0, nullptr, nullptr,
                                         &problem.signals(), &problem.spectra(), nullptr),
                   "clfftEnqueueTransform");
  });
  clfftDestroyPlan(&plan);
  clfftTeardown();
  problem.verify_spectra(target);
  return seconds;
}

}  // namespace
}  // namespace hat::peer

int main(int argc, char** argv) {
  return hat::peer::run_peer(std::span(argv, argc), hat::peer::time_clfft);
}
