#include "runtime/inject/Cupti.h"
#include <sstream>
#include <vector>

namespace cudalint::verify {

/// The versions that the driver can serve, the newest first.
static std::vector<std::string> libraryNames() {
  int Version = INT32_MAX;
  if (void *Driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD))
    if (auto *Ask = reinterpret_cast<decltype(cuDriverGetVersion) *>(
            dlsym(Driver, "cuDriverGetVersion")))
      Ask(&Version);
  std::vector<std::string> Names;
  for (const int Major : {13, 12})
    if (Major <= Version / 1000)
      Names.push_back(text("libcupti.so.{}", Major));
  return Names;
}

void *openCupti(const CaptureRequest &Request) {
  if (!Request.CuptiPath.empty()) {
    if (void *Library = dlopen(Request.CuptiPath.c_str(), RTLD_NOW))
      return Library;
    throw Error("cannot load '{}': {}", Request.CuptiPath, dlerror());
  }
  const std::vector<std::string> Names = libraryNames();
  // A process can have only one, and PyTorch brings its own.
  for (const std::string &Name : Names)
    if (void *Library = dlopen(Name.c_str(), RTLD_NOW | RTLD_NOLOAD))
      return Library;
  for (const std::string &Name : Names) {
    // The empty folder stands for the library path.
    std::istringstream Folders(":" + Request.CuptiFolders);
    for (std::string Folder; std::getline(Folders, Folder, ':');)
      if (void *Library = dlopen((fs::path(Folder) / Name).c_str(), RTLD_NOW))
        return Library;
  }
  throw Error("cannot load {}; install CUPTI, as with 'pip install "
              "nvidia-cuda-cupti', or pass --cupti=PATH",
              join(Names, " or "));
}

} // namespace cudalint::verify
