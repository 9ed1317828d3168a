#include "selftest/checks/reproducers.hpp"

#include "scanner/base/embedded.hpp"
#include "selftest/program_run/run_file.hpp"
#include "selftest/program_test/load.hpp"

namespace hat::checks {
namespace {

constexpr std::string_view wrong_result = "result.wrong";

/// Leaves the test's own result as it was.
bool shows_wrong_result(Session& session, const EmbeddedFile& file) {
  TestResult own = session.result;
  run_guarded(session.result,
              [&] { run_file(session, program_test::load(file.path, file.content), {.trusted = true}); });
  return std::exchange(session.result, std::move(own)).cause == wrong_result;
}

}  // namespace

std::vector<TestCase> with_reproducers(std::vector<TestCase> tests) {
  for (TestCase& test : tests) {
    const std::string name = test.info.id + ".cl";
    for (const EmbeddedFile& file : kernel_files()) {
      if (file.path != "reproducers/" + name) continue;
      test.run = [check = std::move(test.run), name, &file](Session& session) {
        try {
          check(session);
        } catch (const TestFailure& failure) {
          if (failure.cause == wrong_result && shows_wrong_result(session, file)) {
            session.result.reproducers = {{name, std::string(file.content)}};
          }
          throw;
        }
      };
    }
  }
  return tests;
}

}  // namespace hat::checks
