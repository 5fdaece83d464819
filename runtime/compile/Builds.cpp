#include "runtime/compile/Builds.h"
#include "runtime/base/Text.h"
#include "runtime/compile/Embedded.h"
#include "runtime/compile/Symbols.h"
#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

namespace cudalint::verify {

void Binary::locate(const std::vector<Buffer> &Buffers) {
  CubinSymbols Symbols = readSymbols(Image);
  Variables.clear();
  for (const Buffer &Each : Buffers)
    Variables.push_back(
        Each.Symbol.empty()
            ? ""
            : matchSymbol(Symbols.Variables, Each.Symbol).value_or(""));
}

size_t Builds::add(const Kernel &K, FileSet Overlay) {
  std::erase_if(Overlay, [&](const auto &File) {
    return B.Sources.at(File.first) == File.second;
  });
  const Unit *Of = &B.Units[K.UnitIndex];
  size_t Index =
      std::ranges::find_if(Variants,
                           [&](const Variant &V) {
                             return V.Of == Of && V.Overlay == Overlay;
                           }) -
      Variants.begin();
  if (Index == Variants.size())
    Variants.push_back({&B.Sources, Of, std::move(Overlay), {}});
  if (!std::ranges::count(Variants[Index].Kernels, &K))
    Variants[Index].Kernels.push_back(&K);
  return Index;
}

void Builds::request(const Kernel &K) {
  Originals[&K] = add(K, {});
  for (const Candidate &C : K.Candidates) {
    if (!C.KernelName.empty())
      Renamed[&C] = {C.KernelName, "", K.UnitIndex};
    Rewrites[&C] = add(C.KernelName.empty() ? K : Renamed[&C], C.Files);
  }
}

void Builds::requestSupport() {
  static const Unit Own{"runtime/gpu/Kernels.cu", {}, {"."}, {}};
  Support = Variants.size();
  Variants.push_back({&embeddedFiles(), &Own, {}, {}});
}

void Builds::run(const Nvcc &Compiler, unsigned Jobs,
                 const std::function<void(size_t)> &Progress) {
  Cubins.resize(Variants.size());
  std::atomic<size_t> Next = 0;
  std::mutex Reporting;
  size_t Finished = 0;
  Progress(0);
  auto Work = [&] {
    for (size_t I; (I = Next++) < Variants.size();) {
      try {
        Cubins[I] = Compiler.compile(Variants[I]);
      } catch (const std::exception &Failure) {
        Cubins[I].Failure = Failure.what();
      }
      std::scoped_lock Lock(Reporting);
      Progress(++Finished);
    }
  };
  std::vector<std::jthread> Workers;
  while (Workers.size() < std::min<size_t>(Jobs, Variants.size()))
    Workers.emplace_back(Work);
}

Binary Builds::find(const Kernel &K, size_t Index, const std::string &Symbol,
                    const std::vector<std::string> &Others) const {
  const Cubin &Built = Cubins[Index];
  if (Built.Image.empty())
    throw Error("does not compile:\n{}", Built.Failure);
  CubinSymbols Symbols = readSymbols(Built.Image);
  std::optional<std::string> Entry =
      matchSymbol(Symbols.Kernels, Symbol, Others);
  if (!Entry) {
    auto Complaint = Built.Unnamed.find(&K);
    throw Error("has no kernel that matches '{}'{}", Symbol,
                Complaint == Built.Unnamed.end() ? ""
                                                 : ":\n" + Complaint->second);
  }
  Binary Result{Built.Image, *Entry, {}};
  Result.locate(K.Buffers);
  return Result;
}

Binary Builds::original(const Kernel &K) const {
  return find(K, Originals.at(&K), K.Symbol.empty() ? K.Name : K.Symbol, {});
}

Binary Builds::rewritten(const Kernel &K, const Candidate &C) const {
  if (!C.KernelName.empty()) {
    Binary Other = find(Renamed.at(&C), Rewrites.at(&C), C.KernelName, {});
    Other.locate(K.Buffers);
    return Other;
  }
  Binary Original = original(K);
  return find(K, Rewrites.at(&C), Original.Entry,
              readSymbols(Original.Image).Kernels);
}

std::string_view Builds::support() const {
  if (Cubins[Support].Image.empty())
    throw Error("nvcc cannot compile for this GPU:\n{}",
                Cubins[Support].Failure);
  return Cubins[Support].Image;
}

} // namespace cudalint::verify
