// For the headers that bring both the context and the helpers for device code.

#pragma once
#pragma GCC system_header

#include <cudalint_torch_context.h>
#include <cudalint_torch_device.h>
