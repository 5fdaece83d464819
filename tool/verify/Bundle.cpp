#include "tool/verify/Bundle.h"
#include "tool/fix/EditSet.h"
#include "tool/merge/Wording.h"
#include "tool/parse/dialect/SourceFileSystem.h"
#include "tool/support/InputFile.h"
#include "tool/support/OutputFile.h"
#include "tool/support/Paths.h"
#include "tool/support/ReplaceFiles.h"
#include "tool/verify/LibraryHeaders.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace cudalint {

static constexpr StringLiteral FormatName = "cuda-access-bundle";
static constexpr int FormatVersion = 2;
/// For a fix that rounds differently and does not say by how much.
static constexpr double UsualTolerance = 1e-5;

std::string sha256(StringRef Bytes) {
  return toHex(SHA256::hash(arrayRefFromStringRef(Bytes)), /*LowerCase=*/true);
}

std::string bundledPath(StringRef Path) {
  SmallVector<std::string> Names;
  for (const StringRef Name : split(Path, '/')) {
    const bool IsUtf8 = json::isUTF8(Name);
    Names.push_back(percentEncoded(Name, [&](char C) {
      return isASCII(C) ? !isPrint(C) || C == '"' || C == '\\' : !IsUtf8;
    }));
  }
  return join(Names, "/");
}

std::string candidateId(const FindingResult &Finding, const FixResult &Fix) {
  std::string Identity = Finding.Instantiation;
  for (const FileEdit &Edit : Fix.Edits)
    Identity += formatv("\n{0} {1} {2} {3}", sys::path::filename(Edit.File),
                        Edit.Offset, Edit.Length, Edit.Text);
  // The restrictions follow from the kernel, and stored results lack them.
  if (auto Harness = expectedToOptional(json::parse(Finding.Harness))) {
    Harness->getAsObject()->erase("restrictions");
    Identity += formatv("{0}", *Harness);
  }
  return Fix.Rewrite + "-" + sha256(Identity).substr(0, 10);
}

static void describeLaunch(const LaunchChange &Change,
                           json::Object &Candidate) {
  Candidate["launch"] = Change.SwapsGrid    ? "swap-block-and-grid"
                        : Change.SwapsBlock ? "swap-block"
                        : Change.Lanes > 1  ? "warp-per-row"
                                            : "same";
  if (Change.Lanes > 1)
    Candidate["lanes"] = Change.Lanes;
  if (Change.Tile.Width)
    Candidate["reshape"] = json::Object{
        {"tile", json::Array{Change.Tile.Width, Change.Tile.Height}},
        {"block", json::Array{Change.Block.Width, Change.Block.Height}}};
}

/// A member of the one field of a scalar or pointer parameter.
static std::optional<int64_t> memberOf(unsigned Parameter, StringRef Member,
                                       const json::Object &Kernel) {
  const json::Array &Fields =
      *(*Kernel.getArray("parameters"))[Parameter].getAsObject()->getArray(
          "fields");
  return Fields.empty() ? std::nullopt
                        : Fields[0].getAsObject()->getInteger(Member);
}

/// Adds an extent to the kernel's terms, and gives its index.
static int64_t addTerm(const Extent &Size, json::Object &Kernel) {
  json::Array &Terms = *Kernel.getArray("terms");
  const auto Add = [&](json::Object New) {
    Terms.push_back(std::move(New));
    return static_cast<int64_t>(Terms.size()) - 1;
  };
  std::vector<int64_t> Factors;
  for (const unsigned Parameter : Size.Parameters)
    Factors.push_back(memberOf(Parameter, "value", Kernel).value_or(0));
  if (Size.CountsThreads)
    for (const char *Variable : {"gridDim", "blockDim"})
      Factors.push_back(Add(json::Object{{"op", Variable}, {"value", 0}}));
  int64_t Product = Add(json::Object{{"op", "const"}, {"value", Size.Scale}});
  for (const int64_t Factor : Factors)
    Product = Add(
        json::Object{{"op", "mul"}, {"args", json::Array{Product, Factor}}});
  return Product;
}

static json::Array describeTransposed(ArrayRef<TransposedBuffer> Buffers,
                                      json::Object &Kernel) {
  json::Array Listed;
  for (const TransposedBuffer &Each : Buffers)
    if (const auto Buffer = memberOf(Each.Parameter, "buffer", Kernel))
      Listed.push_back(
          json::Object{{"buffer", *Buffer},
                       {"rows", addTerm(Each.Rows, Kernel)},
                       {"columns", addTerm(Each.Columns, Kernel)}});
  return Listed;
}

/// The include folders, in the order of the search, that hold one of `Files`.
static std::vector<std::string>
includeDirsOf(const Unit &Input, const std::set<std::string> &Files) {
  std::vector<std::string> Used = portableIncludeDirs(Input);
  erase_if(Used, [&](const std::string &Directory) {
    return none_of(Files, [&](const std::string &File) {
      return isUnder(File, Directory);
    });
  });
  return Used;
}

static json::Array describeAssumptions(const Assumptions &Assumes) {
  json::Array Listed;
  for (const Assumption &A : Assumes)
    Listed.push_back(
        json::Object{{"kind", A.kindName()}, {"text", json::fixUTF8(A.Text)}});
  return Listed;
}

static json::Array describeLayouts(ArrayRef<SplitArray> Splits,
                                   const json::Object &Kernel) {
  json::Array Layouts;
  std::set<int64_t> Listed;
  for (const SplitArray &Split : Splits) {
    const auto Buffer = memberOf(Split.Parameter, "buffer", Kernel);
    if (!Buffer || !Listed.insert(*Buffer).second)
      continue;
    json::Array Fields;
    for (const auto [Offset, Size] : zip(Split.Offsets, Split.Sizes))
      Fields.push_back(json::Object{{"offset", Offset}, {"size", Size}});
    Layouts.push_back(
        json::Object{{"buffer", *Buffer}, {"fields", std::move(Fields)}});
  }
  return Layouts;
}

namespace {

class BundleWriter {
public:
  /// Reads the sources of a unit and gives its index in the manifest.
  Expected<size_t> addUnit(const LintedUnit &Linted) {
    if (const auto Found = find(Units, &Linted); Found != Units.end())
      return Found - Units.begin();
    // A header that only nvcc's branches include is needed too.
    std::set<std::string> Files = Linted.Input.MayRead;
    for (const UserFile &Read : Linted.Result.Files)
      Files.insert(Read.Path);
    for (const std::string &File : Files)
      widenRoot(sys::path::parent_path(File));
    for (const std::string &Directory : includeDirsOf(Linted.Input, Files))
      widenRoot(Directory);
    Files.merge(libraryHeadersOf(Linted.Input, Files));
    for (const std::string &File : Files)
      if (Error Failure = readBytes(File).moveInto(Sources[File]))
        return createFileError(displayPath(File), std::move(Failure));
    for (const UserFile &Read : Linted.Result.Files)
      if (hashContents(Sources[Read.Path]) != Read.Hash)
        return changedSinceRead(Read.Path);
    for (auto &[Path, Text] : standInsOf(Linted.Input, Files)) {
      Files.insert(Path);
      Sources[Path] = std::move(Text);
    }
    IncludeDirs[&Linted.Input] = includeDirsOf(Linted.Input, Files);
    Units.push_back(&Linted);
    return Units.size() - 1;
  }

  /// All units must have been added, as paths depend on them.
  Error addFinding(const ReportedFinding &Finding, size_t UnitIndex) {
    json::Object &Kernel = Kernels[{Finding.Kernel, Finding.Harness}];
    if (Kernel.empty()) {
      Expected<json::Value> Harness = json::parse(Finding.Harness);
      if (!Harness)
        return Harness.takeError();
      Kernel = std::move(*Harness->getAsObject());
      Kernel["unit"] = UnitIndex;
      Kernel["file"] = relative(Finding.Kernel.Where.File);
      Kernel["line"] = Finding.Kernel.Where.Line;
      Kernel["candidates"] = json::Array();
    }
    for (const FixResult &Fix : Finding.Fixes)
      if (const std::string Id = candidateId(Finding, Fix);
          Candidates.insert(Id).second) {
        json::Object Candidate = describe(Id, Fix, Kernel);
        Kernel.getArray("candidates")->push_back(std::move(Candidate));
      }
    return Error::success();
  }

  size_t candidates() const { return Candidates.size(); }

  Error write(StringRef Directory) {
    for (const auto &[File, Text] : Sources)
      if (!Contents.try_emplace("sources/" + relative(File), Text).second)
        return createStringError("cannot bundle '" + displayPath(File) +
                                 "': another file would have its name");
    // Neither git nor the next run of the linter should see the copies.
    Contents[".gitignore"] = "*\n";
    Contents["manifest.json"] = formatv("{0}\n", json::Value(manifest()));
    for (const auto &[Name, Text] : Contents)
      if (const std::error_code Code =
              writeAnew(joinPath(Directory, Name), Text))
        return createFileError(joinPath(Directory, Name), Code);
    return Error::success();
  }

private:
  void widenRoot(StringRef Directory) {
    if (Root.empty())
      Root = Directory;
    while (!isUnder(Directory, Root))
      Root = sys::path::parent_path(Root).str();
  }

  /// Libraries that lie elsewhere keep their whole paths, in a folder apart.
  std::string relative(StringRef Path) const {
    if (!isUnder(Path, Root))
      return ".system" + bundledPath(Path);
    return Path == Root ? "." : bundledPath(relativeTo(Path, Root));
  }

  json::Object describe(const std::string &Id, const FixResult &Fix,
                        json::Object &Kernel) {
    const EditSet Edits(Fix.Edits);
    json::Array Files;
    json::Array Hashes;
    for (const std::string &File : Edits.files()) {
      // The edits to other units do not bear on this kernel.
      if (!Sources.contains(File))
        continue;
      std::string &Text = Contents["rewrites/" + Id + "/" + relative(File)];
      Text = Edits.apply(File, Sources[File]);
      Files.push_back(relative(File));
      Hashes.push_back(sha256(Text));
    }
    json::Object Candidate{{"id", Id},
                           {"rewrite", Fix.Rewrite},
                           {"safe", Fix.isSafe()},
                           {"assumptions", describeAssumptions(Fix.Assumes)},
                           {"files", std::move(Files)},
                           {"hashes", std::move(Hashes)}};
    if (any_of(Fix.Assumes, [](const Assumption &A) {
          return A.Kind == Assumption::Rounding;
        }))
      Candidate["tolerance"] =
          Fix.Tolerance > 0 ? Fix.Tolerance : UsualTolerance;
    describeLaunch(Fix.Launch, Candidate);
    if (!Fix.Transposed.empty())
      Candidate["transposed"] = describeTransposed(Fix.Transposed, Kernel);
    if (!Fix.Splits.empty())
      Candidate["layouts"] = describeLayouts(Fix.Splits, Kernel);
    for (const PaddedRows &Rows : Fix.Padded)
      Candidate["padded"] = json::Object{
          {"pointer", json::Array{Rows.Pointer, Rows.PointerOffset}},
          {"pitch", json::Array{Rows.Pitch, Rows.PitchOffset}},
          {"addsPitch", Rows.AddsPitch}};
    return Candidate;
  }

  json::Object describe(const Unit &Input) const {
    json::Array Flags;
    for (const std::string &Flag : Input.Flags.nvccFlags())
      Flags.push_back(json::fixUTF8(Flag));
    if (!Input.Flags.Architecture.empty())
      Flags.push_back("-arch=sm_" + Input.Flags.Architecture);
    json::Array Directories;
    for (const std::string &Directory : IncludeDirs.at(&Input))
      Directories.push_back(relative(Directory));
    json::Array Forced;
    for (const std::string &File : Input.Flags.ForcedIncludes)
      if (Sources.contains(File))
        Forced.push_back(relative(File));
    return json::Object{{"main", relative(Input.File)},
                        {"flags", std::move(Flags)},
                        {"includeDirs", std::move(Directories)},
                        {"preincludes", std::move(Forced)}};
  }

  json::Object manifest() {
    json::Array SourceList;
    for (const auto &[File, Text] : Sources)
      SourceList.push_back(
          json::Object{{"path", relative(File)}, {"sha256", sha256(Text)}});
    json::Array UnitList;
    for (const LintedUnit *Linted : Units)
      UnitList.push_back(describe(Linted->Input));
    json::Array KernelList;
    for (json::Object &Kernel : make_second_range(Kernels))
      KernelList.push_back(std::move(Kernel));
    return json::Object{{"format", FormatName},
                        {"version", FormatVersion},
                        {"sources", std::move(SourceList)},
                        {"units", std::move(UnitList)},
                        {"kernels", std::move(KernelList)}};
  }

  std::string Root;
  std::vector<const LintedUnit *> Units;
  std::map<const Unit *, std::vector<std::string>> IncludeDirs;
  std::map<std::string, std::string> Sources;
  /// By their path in the bundle.
  std::map<std::string, std::string> Contents;
  std::map<std::pair<KernelId, std::string>, json::Object> Kernels;
  std::set<std::string> Candidates;
};

} // namespace

static bool holdsBundle(StringRef Directory) {
  const auto Manifest =
      expectedToOptional(readJson(joinPath(Directory, "manifest.json")));
  return Manifest && Manifest->getAsObject() &&
         Manifest->getAsObject()->getString("format") == FormatName;
}

/// Moves a finished bundle into place, the manifest last.
static Error install(StringRef Finished, StringRef Directory) {
  sys::fs::remove(joinPath(Directory, "manifest.json"));
  for (const StringRef Name :
       {"sources", "rewrites", ".gitignore", "manifest.json"}) {
    const std::string From = joinPath(Finished, Name);
    const std::string To = joinPath(Directory, Name);
    if (sys::fs::is_directory(To))
      sys::fs::remove_directories(To);
    if (sys::fs::exists(From))
      if (const std::error_code Code = sys::fs::rename(From, To))
        return createFileError(To, Code);
  }
  return Error::success();
}

Expected<size_t> writeBundle(StringRef Directory, const Report &R,
                             ArrayRef<LintedUnit> Units) {
  BundleWriter Writer;
  std::vector<std::pair<const ReportedFinding *, size_t>> Fixable;
  for (const ReportedFinding &Finding : R.Findings) {
    if (Finding.Harness.empty() || Finding.Fixes.empty())
      continue;
    Expected<size_t> Index = Writer.addUnit(Units[Finding.UnitIndex]);
    if (!Index)
      return Index.takeError();
    Fixable.emplace_back(&Finding, *Index);
  }
  for (const auto &[Finding, Index] : Fixable)
    if (Error Failure = Writer.addFinding(*Finding, Index))
      return Failure;

  std::error_code Code = sys::fs::create_directories(Directory);
  const bool Empty = !Code && sys::fs::directory_iterator(Directory, Code) ==
                                  sys::fs::directory_iterator();
  if (!Code && !Empty && !holdsBundle(Directory))
    return createStringError("'" + Directory +
                             "' is neither empty nor a bundle; name another "
                             "folder for --emit-bundle");
  SmallString<128> Scratch;
  if (!Code)
    Code = sys::fs::createUniqueDirectory(
        joinPath(canonicalPath(Directory), ".new"), Scratch);
  if (Code)
    return createFileError(Directory, Code);
  Error Failure = Writer.write(Scratch);
  if (!Failure)
    Failure = install(Scratch, Directory);
  sys::fs::remove_directories(Scratch);
  if (Failure)
    return Failure;
  return Writer.candidates();
}

} // namespace cudalint
