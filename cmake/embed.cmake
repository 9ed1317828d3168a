# Script behind hat_embed().
set(rows "")
foreach(file IN LISTS FILES)
  file(RELATIVE_PATH name ${BASE} ${file})
  file(SIZE ${file} size)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "      {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include <vector>
#include \"scanner/base/embedded.hpp\"
std::span<const hat::EmbeddedFile> hat::${FUNCTION}() {
  static const std::vector<EmbeddedFile> files{
${rows}  };
  return files;
}
")
