// The family's checks, with their help and options.

#include "checks/check/CheckOptions.h"
#include "checks/unchecked/AddCheck.h"
#include "checks/unchecked/Unchecked.h"

namespace cudalint {

static constexpr CheckOption CheckMacro = {
    "CheckMacro", "", "the checkers that fixes use, as NAME or TYPE=NAME",
    expectsCheckers};

static constexpr CheckOption CallOptions[] = {
    CheckMacro,
    {"IgnoredFunctions", "", "globs of functions whose status does not matter",
     expectsGlobs},
    {"ReportTeardown", "false", "report teardown too", expectsFlag},
};

static constexpr CheckOption LaunchOptions[] = {
    CheckMacro,
    {"ReportExported", "false",
     "also report launches that callers in other files might check",
     expectsFlag},
};

static constexpr Check Checks[] = {
    {"cuda-unchecked-call", "nothing looks at the status that a call returns",
     "After a failure that nothing notices, the program goes on with wrong "
     "data, or fails far from the cause. Test the status, or cast the call to "
     "void if it does not matter.",
     Concern::ErrorHandling, findUncheckedCalls, CallOptions},
    {"cuda-unchecked-launch", "nothing tests whether a launch was rejected",
     "After a rejected launch the kernel has not run, and yet "
     "cudaDeviceSynchronize succeeds. Test the result of cudaGetLastError "
     "after the launch.",
     Concern::ErrorHandling, findUncheckedLaunches, LaunchOptions},
};

CheckFamily errorFamily() { return {Checks, {AddCheck::Name}}; }

} // namespace cudalint
