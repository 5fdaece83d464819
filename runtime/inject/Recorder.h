#ifndef CUDALINT_RUNTIME_INJECT_RECORDER_H
#define CUDALINT_RUNTIME_INJECT_RECORDER_H

#include "runtime/capture/AddressMap.h"
#include "runtime/capture/Capture.h"
#include "runtime/capture/Request.h"
#include "runtime/gpu/Driver.h"
#include <mutex>
#include <set>

namespace cudalint::verify {

/// A launch that the program is about to make.
struct PendingLaunch {
  /// A CUfunction or, from the CUDA runtime, a CUkernel.
  CUfunction Handle = nullptr;
  Geometry Shape;
  CUstream Stream = nullptr;
  void **Parameters = nullptr, **Extra = nullptr;
  /// Why such a launch cannot be replayed, if it cannot.
  std::string Refusal;
};

/// Follows a program's use of the driver and writes the chosen launches into
/// the staging directory. Any of the program's threads may call any member.
class Recorder {
public:
  explicit Recorder(CaptureRequest Request) : Request(std::move(Request)) {}

  const CaptureRequest &request() const { return Request; }

  void allocated(CUdeviceptr Base, uint64_t Bytes);
  void freed(CUdeviceptr Base);
  /// Textures and surfaces.
  void createdObject(uint64_t Handle);
  void destroyedObject(uint64_t Handle);
  void loaded(std::string_view Cubin);
  void launching(const std::string &Symbol, const PendingLaunch &Pending);

  /// Tells the user, once for each text. An empty one shows that CUDA started.
  void note(const std::string &Text);

private:
  void record(CapturedLaunch &L, const PendingLaunch &Pending,
              const fs::path &Directory);
  std::vector<Allocation> variablesOf(const std::string &Symbol,
                                      CUfunction Function);
  void checkArguments(const CapturedLaunch &L, const AddressMap &Known) const;
  uint64_t roomLeft() const;

  const CaptureRequest Request;

  /// Held for a whole snapshot, which keeps other threads' launches out.
  std::mutex Memory;
  AddressMap Live;
  std::multiset<uint64_t> Objects;
  std::map<std::string, uint64_t> Launched;

  /// Never held during a driver call: modules load under the driver's locks.
  std::mutex Names;
  std::map<std::string, std::shared_ptr<std::vector<std::string>>> Variables;
  std::set<std::string> Noted;
};

} // namespace cudalint::verify

#endif
