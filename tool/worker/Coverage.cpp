#include "tool/worker/Coverage.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/LostCode.h"
#include "checks/analysis/cuda/Statuses.h"
#include "tool/parse/dialect/EmbeddedHeaders.h"
#include "tool/parse/dialect/UserFunctions.h"
#include "tool/support/Paths.h"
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

/// The fault that may have made the preprocessor skip a branch, if any.
static std::string faultBehind(const SkippedBranch &Branch,
                               const ParsedUnit &Parsed) {
  if (Branch.DependsOnPass)
    return "";
  const SourceManager &Sources = Parsed.Sema.getSourceManager();
  if (!Branch.MissingHeader.empty())
    return "'" + Branch.MissingHeader + "' is missing";
  for (const ParseError &E : Parsed.Errors) {
    if (E.IsDirective && Branch.TestsMacro)
      return "an #error rejects these macros";
    if (llvm::any_of(Branch.Tests, [&](SourceRange Test) {
          return holds(Test, E.Where, Sources);
        }))
      return "has an error: " + E.Message;
  }
  return "";
}

static UnseenCode absenceUnder(const SkippedBranch &Branch,
                               const ParsedUnit &Parsed) {
  const std::string Reason = "'" + Branch.Text + "' leaves it inactive";
  if (const std::string Fault = faultBehind(Branch, Parsed); !Fault.empty())
    return {.Why = Absence::Lost, .Reason = Reason + ", and " + Fault};
  return {.Why = Branch.TestsMacro ? Absence::UnderMacro : Absence::Disabled,
          .Reason = Reason};
}

static StringRef textOf(const SkippedBranch &Branch, const ParsedUnit &Parsed) {
  return Lexer::getSourceText(CharSourceRange::getCharRange(Branch.Range),
                              Parsed.Sema.getSourceManager(),
                              Parsed.Sema.getLangOpts());
}

std::string lossIn(const FunctionDecl &Function, const ParsedUnit &Parsed) {
  if (Parsed.Errors.empty() && Parsed.Log.MissingHeaders.empty())
    return "";
  const SourceManager &Sources = Parsed.Sema.getSourceManager();
  for (const SkippedBranch &Branch : Parsed.Log.Skipped) {
    if (!holds(Function.getSourceRange(), Branch.Range.getBegin(), Sources))
      continue;
    const std::string Fault = faultBehind(Branch, Parsed);
    const StringRef Text = textOf(Branch, Parsed);
    if (!Fault.empty() &&
        (isKernel(&Function) || Function.hasAttr<CUDADeviceAttr>()
             ? scanSource(Text).HasCode
             : scanSource(Text).hasCudaCode()))
      return llvm::formatv(
          "'{0}' leaves out code from line {1}, and {2}", Branch.Text,
          Sources.getExpansionLineNumber(Branch.Range.getBegin()), Fault);
  }
  return "";
}

static const NamedDecl *brokenPartOf(QualType Type) {
  // Clang reads on as if an alias of an unknown type were one of `int`.
  for (const auto *Alias = Type->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    if (Alias->getDecl()->isInvalidDecl())
      return Alias->getDecl();
  const RecordDecl *Record =
      Type->getPointeeOrArrayElementType()->getAsRecordDecl();
  if (!Record || !Record->isInvalidDecl())
    return nullptr;
  const NamedDecl *Alias = Record->getTypedefNameForAnonDecl();
  return Alias ? Alias : Record;
}

std::string brokenTypeIn(const FunctionDecl &Function) {
  const NamedDecl *Broken = nullptr;
  forEach<Expr>(Function.getBody(), [&](const Expr *E) {
    if (!Broken && !E->getType().isNull())
      Broken = brokenPartOf(E->getType());
  });
  return Broken
             ? "it uses '" + Broken->getNameAsString() + "', which has errors"
             : "";
}

/// Whether there would be something to check in a call.
static bool isCudaWork(const LostCall &Call) {
  if (Call.Name.ends_with("ErrorString") || Call.Name.ends_with("ErrorName"))
    return false;
  if (Call.Callee && statusKindOf(Call.Callee->getReturnType()))
    return true;
  return Call.Name == "<<<" || scanSource((Call.Name + "(").str()).CallsCuda;
}

/// Words what errors cost a host function. Empty if they cost it no CUDA code.
static std::string damageIn(const FunctionDecl &Function,
                            const ParsedUnit &Parsed, Locator &Places) {
  SmallVector<const Losses *> All = lossesIn(&Function);
  bool IsReadable = !All.empty(), HasLostCuda = false;
  forEach<LambdaExpr>(Function.getBody(), [&](const LambdaExpr *Lambda) {
    llvm::append_range(All, lossesIn(Lambda->getCallOperator()));
  });
  std::string Error = errorIn(Function, Parsed, Places);
  for (const Losses *Lost : All) {
    IsReadable &= Lost->IsReadable;
    HasLostCuda |= llvm::any_of(Lost->Calls, isCudaWork);
    if (Error.empty() && Lost->Broken)
      Error =
          "it uses '" + Lost->Broken->getNameAsString() + "', which has errors";
  }
  return !IsReadable || HasLostCuda ? Error : "";
}

std::vector<Gap> damagedHostFunctions(const ParsedUnit &Parsed,
                                      Locator &Places) {
  std::vector<Gap> Gaps;
  if (Parsed.Errors.empty() && Parsed.Log.MissingHeaders.empty())
    return Gaps;
  for (const FunctionDecl *F : userFunctions(Parsed.Sema.getASTContext())) {
    if (F->hasAttr<CUDAGlobalAttr>() ||
        (F->hasAttr<CUDADeviceAttr>() && !F->hasAttr<CUDAHostAttr>()))
      continue;
    std::string Reason = damageIn(*F, Parsed, Places);
    if (std::string Loss = lossIn(*F, Parsed); Reason.empty() && !Loss.empty())
      Reason = "in part, as " + Loss;
    if (!Reason.empty() &&
        scanSource(Places.text(F->getSourceRange())).hasCudaCode())
      Gaps.push_back({Places.place(F->getLocation()),
                      F->getQualifiedNameAsString(), Reason});
  }
  return Gaps;
}

bool isSameKernel(const KernelResult &Seen, const UnseenCode &Unseen) {
  return Seen.Id.Where == Unseen.Id.Where ||
         (Seen.Id.Where.File == Unseen.Id.Where.File &&
          Seen.Begin <= Unseen.BodyOffset && Unseen.BodyOffset <= Seen.End);
}

namespace {

/// Compares the text of each of the user's files with the AST.
class TextAudit {
public:
  TextAudit(const ParsedUnit &Parsed, Locator &Places, UnitResult &Result)
      : Parsed(Parsed), Sources(Parsed.Sema.getSourceManager()), Places(Places),
        Result(Result) {}

  void run(KernelMacros Macros) {
    for (const FunctionDecl *F : userFunctions(Parsed.Sema.getASTContext())) {
      const CharSourceRange Range =
          Sources.getExpansionRange(F->getSourceRange());
      const Place Begin = Places.place(Range.getBegin());
      Spans[Begin.File].emplace_back(Begin.Offset,
                                     Places.place(Range.getEnd()).Offset);
      if (const Stmt *Body = F->getBody())
        Bodies.insert(
            Places.place(Sources.getExpansionLoc(Body->getBeginLoc())));
    }
    llvm::MapVector<const FileEntry *, FileID> FirstReadings;
    for (FileID File : Parsed.Log.UserFiles)
      if (!isUnder(Places.path(File), EmbeddedIncludeDir))
        FirstReadings.try_emplace(Sources.getFileEntryForID(File), File);
    const auto Files = llvm::make_second_range(FirstReadings);
    // A header is entered after its includer, whose macros may use its own.
    for (FileID File : llvm::reverse(Files))
      if (mayHoldKernel(File, Macros))
        Macros = scanSource(Sources.getBufferData(File), Macros).Macros;
    for (FileID File : Files) {
      if (mayHoldKernel(File, Macros))
        audit(File, scanSource(Sources.getBufferData(File), Macros).Kernels);
      else
        audit(File, {});
    }
  }

private:
  bool mayHoldKernel(FileID File, const KernelMacros &Macros) const {
    const StringRef Text = Sources.getBufferData(File);
    return Text.contains("__global__") || Text.contains("(global)") ||
           mayUse(Text, Macros);
  }

  bool isInFunction(FileID File, unsigned Offset) {
    return llvm::any_of(Spans[Places.path(File)], [&](const auto &Span) {
      return Span.first <= Offset && Offset <= Span.second;
    });
  }

  const SkippedBranch *branchAt(FileID File, unsigned Offset) const {
    const auto Found =
        llvm::find_if(Parsed.Log.Skipped, [&](const SkippedBranch &Branch) {
          return holds(Branch.Range, Sources.getComposedLoc(File, Offset),
                       Sources);
        });
    return Found == Parsed.Log.Skipped.end() ? nullptr : &*Found;
  }

  UnseenCode explain(FileID File, const WrittenKernel &Written) {
    UnseenCode Code{.Reason = "errors kept its definition from being parsed"};
    const SkippedBranch *Branch = branchAt(File, Written.NameOffset);
    const bool IsOnHost = Bodies.contains(
        Places.place(Sources.getComposedLoc(File, Written.BodyOffset)));
    // A macro may mean `__global__` in some builds only.
    if (!Branch && IsOnHost)
      for (const SkippedBranch &Other : Parsed.Log.Skipped)
        if (!Branch && !scanSource(textOf(Other, Parsed)).Macros.empty())
          Branch = &Other;
    if (Branch)
      Code = absenceUnder(*Branch, Parsed);
    else if (IsOnHost || Parsed.Errors.empty())
      Code = {.Why = Absence::Disabled, .Reason = "a macro drops or quotes it"};
    Code.Id = {Places.place(Sources.getComposedLoc(File, Written.NameOffset)),
               Written.Name};
    Code.BodyOffset = Written.BodyOffset;
    return Code;
  }

  void audit(FileID File, ArrayRef<WrittenKernel> Kernels) {
    for (const WrittenKernel &Written : Kernels) {
      const UnseenCode Probe{
          {Places.place(Sources.getComposedLoc(File, Written.NameOffset))},
          Written.BodyOffset};
      if (llvm::none_of(Result.Kernels, [&](const KernelResult &K) {
            return isSameKernel(K, Probe);
          }))
        Result.UnseenKernels.push_back(explain(File, Written));
    }
    bool MayLackCode = !Parsed.Errors.empty();
    for (const SkippedBranch &Branch : Parsed.Log.Skipped)
      if (Sources.getFileID(Branch.Range.getBegin()) == File) {
        const SourceScan Scan = scanSource(textOf(Branch, Parsed));
        MayLackCode |= Scan.hasCudaCode();
        for (const Include &Line : Scan.Includes)
          Result.UnseenHeaders.emplace_back(absenceUnder(Branch, Parsed)).Id = {
              {Places.path(File)}, Line.Name};
      }
    if (MayLackCode)
      auditCallers(File, Kernels);
  }

  void auditCallers(FileID File, ArrayRef<WrittenKernel> Kernels) {
    for (const WrittenCaller &Caller : scanCallers(Sources.getBufferData(File)))
      if (!isInFunction(File, Caller.FirstCallOffset) &&
          llvm::none_of(Kernels, [&](const WrittenKernel &K) {
            return K.BodyOffset == Caller.BodyOffset;
          }))
        if (UnseenCode Code = explain(File, Caller);
            Code.Why != Absence::Disabled || branchAt(File, Caller.NameOffset))
          Result.UnseenFunctions.push_back(std::move(Code));
  }

  const ParsedUnit &Parsed;
  const SourceManager &Sources;
  Locator &Places;
  UnitResult &Result;
  /// For each file, the offsets that the functions of the AST span.
  llvm::StringMap<std::vector<std::pair<unsigned, unsigned>>> Spans;
  std::set<Place> Bodies;
};

} // namespace

void addUnseenCode(const ParsedUnit &Parsed, KernelMacros Known,
                   Locator &Places, UnitResult &Result) {
  TextAudit(Parsed, Places, Result).run(std::move(Known));
}

std::string unqualified(StringRef Name) {
  return Name.substr(Name.rfind(':') + 1).str();
}

} // namespace cudalint
