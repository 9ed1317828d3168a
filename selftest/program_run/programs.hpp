// Building a file's program on a device.
#pragma once

#include "selftest/program_run/run_file.hpp"
#include "selftest/program_test/source_text.hpp"

namespace hat::program_test {

/// A file's program or, for a HAT dump, its several programs. Each is built when it is first needed.
class Programs {
 public:
  struct Kernel {
    cl::Kernel handle;
    std::vector<Parameter> parameters;  ///< Empty if the source does not show them.
    bool fixes_zero_signs;
  };

  /// Throws TestSkipped unless the device meets the file's requirements.
  Programs(Session& session, const File& file, const RunOptions& options);

  /// Both throw BuildFailure; a name that no program has throws Misfit.
  void build_all();
  Kernel kernel(const std::string& name);

 private:
  struct Unit {
    std::string content;
    std::vector<Signature> functions;
    bool fixes_zero_signs = false;
    std::optional<cl::Program> built;
  };

  const cl::Program& build(Unit& unit);

  Session& session_;
  bool binary_;
  std::string options_;
  std::vector<Unit> units_;
};

}  // namespace hat::program_test
