// The part of pybind11 that <torch/extension.h> brings and a module's
// definition uses.

#pragma once
#pragma GCC system_header

#include <cudalint_torch.h>

#ifndef PYBIND11_MODULE
namespace pybind11 {
using module_ = c10::__registry;
using module = module_;
using arg = c10::__registry;
using gil_scoped_release = c10::__registry;
using none = c10::__registry;
template <class...> using class_ = c10::__registry;
template <class...> using enum_ = c10::__registry;
template <class...> using call_guard = c10::__registry;
using torch::init;
} // namespace pybind11
#define PYBIND11_MODULE TORCH_LIBRARY
#endif
namespace py = pybind11;
