#include "runtime/inject/Recorder.h"
#include "runtime/base/Text.h"
#include "runtime/compile/Symbols.h"
#include <fstream>

namespace cudalint::verify {
namespace {

/// The compiler's own data: strings, tables and the addresses of code.
constexpr std::string_view GeneratedPrefixes[] = {"$", ".", "__cudart", "__nv",
                                                  "_ZTV"};

CUfunction functionOf(CUfunction Handle) {
  CUfunction Function = nullptr;
  CUresult Status = CUDALINT_DRIVER(cuKernelGetFunction)(
      &Function, reinterpret_cast<CUkernel>(Handle));
  return Status == CUDA_SUCCESS ? Function : Handle;
}

/// The alternative to `Parameters`: all arguments in one block.
const char *packedArguments(void **Extra) {
  for (; Extra && Extra[0] != CU_LAUNCH_PARAM_END; Extra += 2)
    if (Extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
      return static_cast<const char *>(Extra[1]);
  throw Error("it has no arguments for its parameters");
}

std::vector<std::string> argumentsOf(CUfunction Function,
                                     const PendingLaunch &Pending) {
  // Headers before CUDA 12.4 do not declare it.
  static auto *Query =
      reinterpret_cast<CUresult (*)(CUfunction, size_t, size_t *, size_t *)>(
          requireInDriver("cuFuncGetParamInfo"));
  std::vector<std::string> Result;
  for (size_t Offset = 0, Size = 0;
       Query(Function, Result.size(), &Offset, &Size) == CUDA_SUCCESS;)
    Result.emplace_back(
        Pending.Parameters
            ? static_cast<const char *>(Pending.Parameters[Result.size()])
            : packedArguments(Pending.Extra) + Offset,
        Size);
  return Result;
}

/// Several processes may share a staging directory, and only one can create a
/// directory.
fs::path claimDirectory(const fs::path &Staging) {
  for (unsigned I = 1;; ++I)
    if (fs::create_directory(Staging / std::to_string(I)))
      return std::to_string(I);
}

} // namespace

void Recorder::allocated(CUdeviceptr Base, uint64_t Bytes) {
  std::scoped_lock Lock(Memory);
  Live.add(Base, Bytes);
}

void Recorder::freed(CUdeviceptr Base) {
  std::scoped_lock Lock(Memory);
  Live.remove(Base);
}

void Recorder::createdObject(uint64_t Handle) {
  std::scoped_lock Lock(Memory);
  Objects.insert(Handle);
}

void Recorder::destroyedObject(uint64_t Handle) {
  std::scoped_lock Lock(Memory);
  Objects.extract(Handle);
}

void Recorder::loaded(std::string_view Cubin) {
  CubinSymbols Symbols = readSymbols(Cubin);
  std::erase_if(Symbols.Variables, [](const std::string &Name) {
    return std::ranges::any_of(GeneratedPrefixes, [&](std::string_view Prefix) {
      return Name.starts_with(Prefix);
    });
  });
  auto Own = std::make_shared<std::vector<std::string>>(Symbols.Variables);
  std::scoped_lock Lock(Names);
  for (const std::string &Kernel : Symbols.Kernels) {
    // Several modules may hold one instance of a template.
    if (auto [Known, Added] = Variables.try_emplace(Kernel, Own); !Added) {
      std::set Both(Own->begin(), Own->end());
      Both.insert(Known->second->begin(), Known->second->end());
      Known->second =
          std::make_shared<std::vector<std::string>>(Both.begin(), Both.end());
    }
  }
}

void Recorder::note(const std::string &Text) {
  std::scoped_lock Lock(Names);
  if (Noted.insert(Text).second)
    std::ofstream(Request.Staging / NotesFile, std::ios::app)
        << (Text.empty() ? Text : Text + "\n");
}

void Recorder::launching(const std::string &Symbol,
                         const PendingLaunch &Pending) {
  std::scoped_lock Lock(Memory);
  CapturedLaunch L{Symbol, ++Launched[Symbol], Pending.Shape, {}, {}};
  if (!std::ranges::count(Request.Ordinals, L.Ordinal) ||
      !Request.wants(Symbol))
    return;
  fs::path Directory = claimDirectory(Request.Staging);
  try {
    record(L, Pending, Directory);
    replaceFile(Request.Staging / Directory / LaunchFile, encodeLaunch(L));
  } catch (const std::exception &Failure) {
    note(text("launch {} of {} was not captured: {}", L.Ordinal,
              Signature(Symbol).plainName(), Failure.what()));
    for (const Allocation &A : L.Allocations)
      if (!A.File.empty())
        fs::remove(Request.Staging / A.File);
  }
}

std::vector<Allocation> Recorder::variablesOf(const std::string &Symbol,
                                              CUfunction Function) {
  std::shared_ptr<std::vector<std::string>> Candidates;
  if (std::scoped_lock Lock(Names); Variables.contains(Symbol))
    Candidates = Variables[Symbol];
  if (!Candidates)
    throw Error("its module was not seen to load");
  CUmodule Module = nullptr;
  CUDALINT_CALL(cuFuncGetModule, &Module, Function);
  std::vector<Allocation> Result;
  for (const std::string &Name : *Candidates) {
    CUdeviceptr Address = 0;
    size_t Bytes = 0;
    // Shared memory has symbols too, but no address.
    if (CUDALINT_DRIVER(cuModuleGetGlobal)(&Address, &Bytes, Module,
                                           Name.c_str()) == CUDA_SUCCESS &&
        Bytes > 0)
      Result.push_back({Address, Bytes, Name, {}, {}});
  }
  return Result;
}

void Recorder::checkArguments(const CapturedLaunch &L,
                              const AddressMap &Known) const {
  for (size_t I = 0; I < L.Arguments.size(); ++I)
    for (size_t At = 0; At + 8 <= L.Arguments[I].size(); At += 8) {
      uint64_t Word = wordAt(L.Arguments[I], At);
      if (Objects.contains(Word))
        throw Error("argument {} may be a texture or a surface", I + 1);
      unsigned Kind = 0;
      if (!Known.baseOf(Word) &&
          CUDALINT_DRIVER(cuPointerGetAttribute)(
              &Kind, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, Word) == CUDA_SUCCESS)
        throw Error("argument {} points to {}", I + 1,
                    Kind == CU_MEMORYTYPE_HOST
                        ? "host memory"
                        : "memory that is mapped, or another module's");
    }
}

uint64_t Recorder::roomLeft() const {
  uint64_t Used = 0;
  for (const auto &Item : fs::recursive_directory_iterator(Request.Staging))
    if (Item.path().extension() == ".bin")
      Used += Item.file_size();
  return Request.MostBytes - std::min(Used, Request.MostBytes);
}

void Recorder::record(CapturedLaunch &L, const PendingLaunch &Pending,
                      const fs::path &Directory) {
  if (!Pending.Refusal.empty())
    throw Error("{}", Pending.Refusal);
  CUstreamCaptureStatus Graph = CU_STREAM_CAPTURE_STATUS_NONE;
  CUDALINT_CALL(cuStreamIsCapturing, Pending.Stream, &Graph);
  if (Graph != CU_STREAM_CAPTURE_STATUS_NONE)
    throw Error("it goes into a graph");

  CUfunction Function = functionOf(Pending.Handle);
  L.Arguments = argumentsOf(Function, Pending);
  L.Allocations = variablesOf(L.Symbol, Function);
  AddressMap Known = Live;
  std::map<uint64_t, unsigned> IndexOf;
  for (unsigned I = 0; I < L.Allocations.size(); ++I) {
    Known.add(L.Allocations[I].Address, L.Allocations[I].Bytes);
    IndexOf[L.Allocations[I].Address] = I;
  }
  checkArguments(L, Known);

  auto Follow = [&](std::string_view Bytes) {
    std::set<unsigned> Targets;
    for (const FoundPointer &P : Known.pointersIn(Bytes)) {
      auto [Entry, Added] = IndexOf.try_emplace(P.Base, L.Allocations.size());
      if (Added)
        L.Allocations.push_back({P.Base, Known.sizeOf(P.Base), "", {}, {}});
      Targets.insert(Entry->second);
    }
    return std::vector(Targets.begin(), Targets.end());
  };
  for (const std::string &Bytes : L.Arguments)
    Follow(Bytes);

  check(CUDALINT_DRIVER(cuCtxSynchronize)(), "cuCtxSynchronize");
  uint64_t Room = roomLeft(), Taken = 0;
  // The list grows as pointers are found.
  for (size_t I = 0; I < L.Allocations.size(); ++I) {
    if ((Taken += L.Allocations[I].Bytes) > Room)
      throw Error(
          "it reaches at least {:.1f} MiB, and --max-size leaves {:.1f}",
          Taken / 0x1p20, Room / 0x1p20);
    std::string Content(L.Allocations[I].Bytes, '\0');
    CUDALINT_CALL(cuMemcpyDtoH, Content.data(), L.Allocations[I].Address,
                  Content.size());
    std::vector<unsigned> Targets = Follow(Content);
    Allocation &A = L.Allocations[I];
    A.PointsTo = std::move(Targets);
    A.File = Directory / text("{}.bin", I);
    writeFile(Request.Staging / A.File, Content);
  }
}

} // namespace cudalint::verify
