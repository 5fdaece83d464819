#include "runtime/compile/Builds.h"
#include "runtime/base/Text.h"
#include "runtime/compile/Embedded.h"
#include "runtime/compile/SharedMemory.h"
#include "runtime/compile/Symbols.h"
#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>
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
  const BundledUnit *Of = &B.Units[K.UnitIndex];
  size_t Index =
      std::ranges::find_if(Variants,
                           [&](const SourceVariant &V) {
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
  static const BundledUnit Own{"runtime/gpu/Kernels.cu", {}, {"."}, {}};
  Support = Variants.size();
  Variants.push_back({&embeddedFiles(), &Own, {}, {}});
}

static void inParallel(size_t Count, unsigned Jobs,
                       const std::function<void(size_t)> &Job) {
  std::atomic<size_t> Next = 0;
  std::vector<std::jthread> Workers;
  while (Workers.size() < std::min<size_t>(Jobs, Count))
    Workers.emplace_back([&] {
      for (size_t I; (I = Next++) < Count;)
        Job(I);
    });
}

static Cubin orFailure(const std::function<Cubin()> &Build) {
  try {
    return Build();
  } catch (const std::exception &Failure) {
    return {"", Failure.what(), {}};
  }
}

void Builds::run(const Nvcc &Compiler, unsigned Jobs,
                 const std::function<void(size_t)> &Progress) {
  Cubins.resize(Variants.size());
  Ptx.resize(Variants.size());
  std::mutex Reporting;
  size_t Finished = 0;
  Progress(0);
  inParallel(Variants.size(), Jobs, [&](size_t I) {
    Cubins[I] = orFailure([&] { return Compiler.compile(Variants[I]); });
    std::scoped_lock Lock(Reporting);
    Progress(++Finished);
  });
  std::vector<size_t> Wanted = variantsToTranslate();
  inParallel(Wanted.size(), Jobs, [&](size_t I) {
    Ptx[Wanted[I]] = orFailure([&] {
                       return Compiler.translate(Variants[Wanted[I]]);
                     }).Image;
  });
}

static bool claimsToSpareMemory(const Kernel &K, const Candidate &C) {
  return K.Limits && !C.assumes("resources");
}

/// The rewrites that add shared memory, and their originals.
std::vector<size_t> Builds::variantsToTranslate() const {
  std::set<size_t> Wanted;
  for (auto [K, Before] : Originals)
    for (const Candidate &C : K->Candidates) {
      size_t After = Rewrites.at(&C);
      const std::string &Old = Cubins[Before].Image, &New = Cubins[After].Image;
      if (claimsToSpareMemory(*K, C) && !Old.empty() && !New.empty() &&
          readSymbols(New).SharedBytes > readSymbols(Old).SharedBytes)
        Wanted.insert({Before, After});
    }
  return {Wanted.begin(), Wanted.end()};
}

void Builds::checkSharedMemory(const Kernel &K, const Candidate &C) const {
  if (claimsToSpareMemory(K, C))
    compareSharedMemory(Ptx[Originals.at(&K)], Ptx[Rewrites.at(&C)],
                        !C.assumes("callers"));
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
