#include "runtime/trial/KernelVariant.h"
#include "runtime/base/Text.h"

namespace cudalint::verify {

KernelVariant::KernelVariant(const Binary &Compiled, const Candidate *Rewrite)
    : Code(Compiled.Image), Function(Code.function(Compiled.Entry)),
      Rewrite(Rewrite) {
  for (const std::string &Name : Compiled.Variables)
    Variables.push_back(Name.empty() ? DeviceRange() : Code.variable(Name));
}

void KernelVariant::bind(const Workspace &To) {
  Space = &To;
  std::vector<uint64_t> Addresses;
  for (const DeviceRange &Variable : Variables)
    Addresses.push_back(Variable.Address);
  Values = To.arena().arguments(To.address(), Addresses, Rewrite != nullptr);
  checkParameters();
  Shape = To.arena().S.Inputs.Launch.after(Rewrite ? Rewrite->Launch
                                                   : LaunchChange());
  if (Rewrite)
    Shape = {Rewrite->Grid.value_or(Shape.Grid),
             Rewrite->Block.value_or(Shape.Block),
             Rewrite->SharedBytes.value_or(Shape.SharedBytes)};
  if (Shape.SharedBytes > 0)
    CUDALINT_CALL(cuFuncSetAttribute, Function,
                  CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                  int(Shape.SharedBytes));
}

unsigned KernelVariant::attribute(CUfunction_attribute Which) const {
  int Value = 0;
  CUDALINT_CALL(cuFuncGetAttribute, &Value, Which, Function);
  return Value;
}

unsigned KernelVariant::mostThreads() const {
  return attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
}

unsigned KernelVariant::staticSharedBytes() const {
  return attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
}

void KernelVariant::checkParameters() const {
  // Drivers before CUDA 12.4 cannot tell.
  auto *Query =
      reinterpret_cast<CUresult (*)(CUfunction, size_t, size_t *, size_t *)>(
          findInDriver("cuFuncGetParamInfo"));
  if (!Query)
    return;
  std::vector<std::string> Taken, Given;
  for (size_t Offset = 0, Size = 0;
       Query(Function, Taken.size(), &Offset, &Size) == CUDA_SUCCESS;)
    Taken.push_back(std::to_string(Size));
  for (const std::vector<char> &Value : Values)
    Given.push_back(std::to_string(Value.size()));
  if (Taken != Given)
    throw Error("its parameters have ({}) bytes, and the arguments have ({})",
                join(Taken, ", "), join(Given, ", "));
}

void KernelVariant::copyVariables(bool IntoModule) const {
  for (size_t I = 0; I < Variables.size(); ++I) {
    auto [InModule, Size] = Variables[I];
    if (!InModule)
      continue;
    const Arena &Places = Space->arena();
    CUdeviceptr InArena = Space->address() + Places.Buffers[I].Base;
    uint64_t Planned = Places.S.Inputs.Buffers[I].Bytes;
    CUDALINT_CALL(cuMemcpyDtoDAsync, IntoModule ? InModule : InArena,
                  IntoModule ? InArena : InModule, std::min(Size, Planned),
                  nullptr);
  }
}

void KernelVariant::prepare() const {
  Space->restore();
  copyVariables(true);
  if (Rewrite)
    Space->transpose(Rewrite->Transposed, false);
}

void KernelVariant::launch() {
  std::vector<void *> Pointers;
  for (std::vector<char> &Value : Values)
    Pointers.push_back(Value.data());
  verify::launch(Function, Shape, std::move(Pointers));
}

void KernelVariant::collect() const {
  copyVariables(false);
  if (!Rewrite)
    return;
  Space->mergePlanes();
  Space->transpose(Rewrite->Transposed, true);
}

} // namespace cudalint::verify
