#include "runtime/inject/Cupti.h"
#include <vector>

namespace cudalint::verify {

void *openCupti(const std::string &Given) {
  std::string Name = text("libcupti.so.{}", CUDA_VERSION / 1000);
  std::vector<std::string> Places{Given.empty() ? Name : Given};
  for (const char *Toolkit : std::initializer_list<const char *>{
           std::getenv("CUDA_PATH"), std::getenv("CUDA_HOME"),
           "/usr/local/cuda"})
    for (const char *Directory : {"lib64", "lib", "extras/CUPTI/lib64"})
      if (Toolkit && Given.empty())
        Places.push_back(text("{}/{}/{}", Toolkit, Directory, Name));
  for (const std::string &Place : Places)
    if (void *Library = dlopen(Place.c_str(), RTLD_NOW))
      return Library;
  throw Error("cannot load '{}'; install CUPTI or pass --cupti=PATH",
              Places[0]);
}

} // namespace cudalint::verify
