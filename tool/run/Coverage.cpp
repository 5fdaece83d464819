#include "tool/run/Coverage.h"
#include "tool/load/SourceScan.h"
#include "tool/parse/UserFunctions.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cudalint {

static bool holds(SourceRange Range, SourceLocation Where,
                  const SourceManager &Sources) {
  if (Range.isInvalid() || Where.isInvalid())
    return false;
  CharSourceRange Whole = Sources.getExpansionRange(Range);
  Where = Sources.getExpansionLoc(Where);
  return Sources.isWrittenInSameFile(Whole.getBegin(), Where) &&
         Whole.getBegin() <= Where && Where <= Whole.getEnd();
}

SkippedCode skippedCode(const ParsedUnit &Parsed, Locator &Places) {
  const SourceManager &Sources = Parsed.Sema.getSourceManager();
  SkippedCode Code;
  for (const SkippedBranch &Branch : Parsed.Log.Skipped) {
    // A file's later readings skip what its include guard let in before.
    FileID File = Sources.getFileID(Branch.Range.getBegin());
    auto First = llvm::find_if(Parsed.Log.UserFiles, [&](FileID Other) {
      return Sources.getFileEntryForID(Other) ==
             Sources.getFileEntryForID(File);
    });
    if (First == Parsed.Log.UserFiles.end() || *First != File)
      continue;
    SourceScan Scan = scanSource(Places.text(Branch.Range));
    Code.Launched.insert(Scan.Launched.begin(), Scan.Launched.end());
    if (Branch.DependsOnPass) {
      Code.OtherPassHasCudaCode |= Scan.hasCudaCode();
      Code.LaunchedInOtherPass.merge(Scan.Launched);
    }
  }
  return Code;
}

std::string errorIn(const FunctionDecl &Function, const ParsedUnit &Parsed,
                    Locator &Places) {
  for (const ParseError &E : Parsed.Errors)
    if (holds(Function.getSourceRange(), E.Where,
              Parsed.Sema.getSourceManager()))
      return "error on line " + std::to_string(Places.place(E.Where).Line) +
             ": " + E.Message;
  return "";
}

std::vector<Gap> damagedHostFunctions(const ParsedUnit &Parsed,
                                      Locator &Places) {
  std::vector<Gap> Gaps;
  if (Parsed.Errors.empty())
    return Gaps;
  for (const FunctionDecl *F : userFunctions(Parsed.Sema.getASTContext())) {
    if (F->hasAttr<CUDAGlobalAttr>() ||
        (F->hasAttr<CUDADeviceAttr>() && !F->hasAttr<CUDAHostAttr>()))
      continue;
    std::string Reason = errorIn(*F, Parsed, Places);
    if (!Reason.empty() &&
        scanSource(Places.text(F->getSourceRange())).hasCudaCode())
      Gaps.push_back({Places.place(F->getLocation()),
                      F->getQualifiedNameAsString(), Reason});
  }
  return Gaps;
}

bool isSameKernel(const KernelResult &Seen, const UnseenKernel &Unseen) {
  return Seen.Id.Where == Unseen.Id.Where ||
         (Seen.Id.Where.File == Unseen.Id.Where.File &&
          Seen.Begin <= Unseen.BodyOffset && Unseen.BodyOffset <= Seen.End);
}

std::vector<UnseenKernel> unseenKernels(const ParsedUnit &Parsed,
                                        ArrayRef<KernelResult> Seen,
                                        Locator &Places) {
  const SourceManager &Sources = Parsed.Sema.getSourceManager();
  std::vector<UnseenKernel> Unseen;
  llvm::DenseSet<const FileEntry *> Done;
  for (FileID File : Parsed.Log.UserFiles) {
    StringRef Text = Sources.getBufferData(File);
    if (!Text.contains("__global__") ||
        !Done.insert(Sources.getFileEntryForID(File)).second)
      continue;
    for (const WrittenKernel &Written : scanSource(Text).Kernels) {
      SourceLocation Name = Sources.getComposedLoc(File, Written.NameOffset);
      // Without errors, only a macro can have dropped or quoted it.
      bool IsInactive =
          Parsed.Errors.empty() ||
          llvm::any_of(Parsed.Log.Skipped, [&](const SkippedBranch &Branch) {
            return holds(Branch.Range, Name, Sources);
          });
      UnseenKernel Candidate{
          {Places.place(Name), Written.Name}, Written.BodyOffset, IsInactive};
      if (none_of(Seen, [&](const KernelResult &K) {
            return isSameKernel(K, Candidate);
          }))
        Unseen.push_back(std::move(Candidate));
    }
  }
  return Unseen;
}

std::string unqualified(StringRef Name) {
  return Name.substr(Name.rfind(':') + 1).str();
}

} // namespace cudalint
