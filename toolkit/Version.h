#ifndef CUDALINT_TOOLKIT_VERSION_H
#define CUDALINT_TOOLKIT_VERSION_H

#include <string>

namespace cudalint::toolkit {

extern const char *const Version;
/// The commit that was built, with `-modified` if the tree differed from it.
extern const char *const Revision;

/// What `--version` prints. The pre-commit hook reads the revision from it.
inline std::string versionOf(const std::string &Program,
                             const std::string &Detail = "") {
  return Program + " " + Version + " (" +
         (Detail.empty() ? "" : Detail + ", ") + "cuda-access-lint revision " +
         Revision + ")";
}

} // namespace cudalint::toolkit

#endif
