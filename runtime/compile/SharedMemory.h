#ifndef CUDALINT_RUNTIME_COMPILE_SHAREDMEMORY_H
#define CUDALINT_RUNTIME_COMPILE_SHAREDMEMORY_H

#include <string>

namespace cudalint::verify {

/// Compares a unit's relocatable PTX before and after a rewrite. Throws an
/// Error if static shared memory has grown where no run can show that it fits:
/// in a kernel that has dynamic shared memory, or, with `OtherUnits`, in a
/// function that their kernels can call.
void compareSharedMemory(const std::string &Before, const std::string &After,
                         bool OtherUnits);

} // namespace cudalint::verify

#endif
