#ifndef CUDALINT_RUNTIME_CAPTURE_COMMAND_H
#define CUDALINT_RUNTIME_CAPTURE_COMMAND_H

#include "runtime/capture/Capture.h"
#include "runtime/capture/Request.h"
#include <functional>

namespace cudalint::verify {

/// Runs a program with the capture library inside it, and makes the directory
/// `Output` whole or not at all. `Warn` hears of each thing that went wrong on
/// the way. Throws an Error if no launch was recorded.
Capture captureProgram(const std::vector<std::string> &Command,
                       const fs::path &Output, CaptureRequest Request,
                       const std::function<void(const std::string &)> &Warn);

/// A line for each launch.
std::string summarize(const Capture &Recorded);

} // namespace cudalint::verify

#endif
