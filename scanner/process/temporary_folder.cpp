#include "scanner/process/temporary_folder.hpp"

#include <uv.h>

namespace hat {

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  uv_fs_t request;
  if (uv_fs_mkdtemp(nullptr, &request, (fs::absolute(parent) / "hattools-XXXXXX").string().c_str(),
                    nullptr) == 0) {
    path_ = request.path;
  }
  uv_fs_req_cleanup(&request);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

}  // namespace hat
