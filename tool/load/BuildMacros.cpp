// Which of the build files' macros a unit is read with.

#include "tool/load/StandIns.h"
#include "tool/load/UnitFinder.h"
#include "tool/load/text/RawTokens.h"
#include "tool/support/InputFile.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace tok = clang::tok;

namespace cudalint {

/// Parts of the names of macros that select another platform, or a build whose
/// extra checks would hide the faults of the one that is shipped.
constexpr StringLiteral UnwantedWords[] = {"HIP", "HIPCC", "HCC", "ROCM",
                                           "DEBUG"};

namespace {

struct Branch {
  GuardedCode Code;
  /// The macros that turn it off, and so turn a later branch on.
  std::vector<std::string> Against;
  const char *Begin = nullptr;
};

} // namespace

/// Sorts the names of a condition by whether they stand under a negation.
static void readCondition(ArrayRef<RawToken> Line, Branch &Into) {
  SmallVector<bool> IsNegated = {Line[1].Text.ends_with("ndef")};
  bool Next = false;
  for (size_t I = 2; I < Line.size(); ++I) {
    const RawToken &T = Line[I];
    if (T.is(tok::exclaim)) {
      Next = !Next;
    } else if (T.is(tok::l_paren)) {
      IsNegated.push_back(IsNegated.back() != std::exchange(Next, false));
    } else if (T.is(tok::r_paren) && IsNegated.size() > 1) {
      IsNegated.pop_back();
    } else if (T.isWord() && T.Text != "defined") {
      bool Negated = IsNegated.back() != std::exchange(Next, false);
      if (I + 2 < Line.size())
        Negated ^= Line[I + 1].is(tok::less) ||
                   Line[I + 1].Text == (Line[I + 2].Text == "0" ? "==" : "!=");
      (Negated ? Into.Against : Into.Code.Macros).push_back(T.Text.str());
    }
  }
}

static bool isTorchCudaHeader(StringRef Name) {
  return isTorchHeader(Name) && Name.contains("/cuda/");
}

static void finishBranch(Branch &Open, const char *End, bool IsOnly) {
  // An include guard, which is most of a header, need not be scanned.
  if (Open.Code.Macros.empty() && IsOnly)
    return;
  const SourceScan Scan = scanSource(StringRef(Open.Begin, End - Open.Begin));
  Open.Code.HasKernels = Scan.hasCudaSyntax();
  Open.Code.HoldsTheCuda =
      Scan.hasCudaCode() || any_of(Scan.Includes, [](const Include &Line) {
        return Line.namesCudaHeader() || isTorchCudaHeader(Line.Name) ||
               is_contained({FileKind::Cuda, FileKind::CudaHeader},
                            kindOf(Line.Name));
      });
}

static std::vector<GuardedCode> findGuardedCode(StringRef Text) {
  std::vector<GuardedCode> All;
  std::vector<std::vector<Branch>> Open;
  const auto Close = [&] {
    const bool IsChoice = count_if(Open.back(), [](const Branch &Each) {
                            return Each.Code.HoldsTheCuda;
                          }) > 1;
    for (Branch &Each : Open.back()) {
      Each.Code.HoldsTheCuda &= !IsChoice;
      if (!Each.Code.Macros.empty())
        All.push_back(std::move(Each.Code));
    }
    Open.pop_back();
  };
  const auto Read = [&](ArrayRef<RawToken> Line) {
    const StringRef Name = Line[1].Text;
    const char *Begin = Line.front().Text.begin(),
               *End = Line.back().Text.end();
    if (Name.starts_with("if")) {
      Open.emplace_back();
    } else if (Open.empty()) {
      return;
    } else if (Name.starts_with("el") || Name == "endif") {
      finishBranch(Open.back().back(), Begin,
                   Name == "endif" && Open.back().size() == 1);
    } else {
      if (Name == "include")
        append_range(Open.back().back().Code.Includes,
                     scanSource(StringRef(Begin, End - Begin)).Includes);
      return;
    }
    if (Name == "endif") {
      Close();
      return;
    }
    Branch New{.Begin = End};
    if (!Open.back().empty())
      New.Code.Macros = Open.back().back().Against;
    readCondition(Line, New);
    Open.back().push_back(std::move(New));
  };
  forEachRawStatement(Text, [&](ArrayRef<RawToken> Tokens) {
    for (size_t I = 0; I + 1 < Tokens.size(); ++I)
      if (Tokens[I].is(tok::hash) && Tokens[I].StartsLine &&
          !Tokens[I + 1].StartsLine)
        Read(Tokens.slice(I, 1 + Tokens.drop_front(I + 1)
                                     .take_until([](const RawToken &T) {
                                       return T.StartsLine;
                                     })
                                     .size()));
  });
  return All;
}

const std::vector<GuardedCode> &
UnitFinder::guardedCodeIn(const std::string &File) {
  const auto [Entry, IsNew] = Guarded.try_emplace(File);
  if (IsNew)
    Entry->second =
        findGuardedCode(expectedToOptional(readText(File)).value_or(""));
  return Entry->second;
}

static bool isWanted(StringRef Macro, const CompileFlags &Flags) {
  SmallVector<StringRef> Words;
  Macro.split(Words, '_');
  // The compiler and the toolkit tell what they are, whatever a build pretends.
  return !Macro.starts_with("__") &&
         !(Macro.starts_with("CU") && Macro.ends_with("_VERSION")) &&
         none_of(Words,
                 [](StringRef Word) {
                   return is_contained(UnwantedWords, Word.upper());
                 }) &&
         none_of(Flags.Macros, [&](StringRef Flag) {
           return Flag.drop_front(2).split('=').first == Macro;
         });
}

void UnitFinder::addBuildMacros(Unit &U) {
  const BuildMacros &Offered = Builds.macrosFor(sys::path::parent_path(U.File));
  if (Offered.empty())
    return;
  struct Evidence {
    bool GuardsCuda = false, IsCuda = false, LacksHeader = false, IsHip = false;
  };
  std::map<StringRef, Evidence> Seen;
  for (const std::string &File : U.MayRead)
    for (const GuardedCode &Code : guardedCodeIn(File))
      for (const std::string &Macro : Code.Macros) {
        if (!Offered.contains(Macro) || !isWanted(Macro, U.Flags))
          continue;
        Evidence &For = Seen[Macro];
        For.GuardsCuda |= Code.HoldsTheCuda;
        For.IsCuda |= Code.HasKernels;
        for (const Include &Line : Code.Includes) {
          const StringRef Name = Line.Name;
          For.IsCuda |= Name == "cuda.h" || Name.starts_with("cuda_runtime") ||
                        isTorchCudaHeader(Name);
          For.IsHip |= Name.starts_with("hip/") && Code.Macros.size() == 1;
          For.LacksHeader |= Graph.isMissing(Line, File, U.File, U.Flags);
        }
      }
  std::vector<BuildMacro> &Added = Taken[U.File] = {};
  // The switch for CUDA as a whole is worth a missing header; one for an
  // optional library is not.
  for (const auto &[Macro, For] : Seen)
    if (For.GuardsCuda && !For.IsHip && (For.IsCuda || !For.LacksHeader)) {
      Added.push_back(Offered.find(Macro)->second);
      U.Flags.Macros.push_back(Added.back().Flag);
    }
}

bool UnitFinder::defineUnknown(Unit &U, StringRef Name) {
  if (!Taken.contains(U.File))
    return false;
  const BuildMacros &Offered = Builds.macrosFor(sys::path::parent_path(U.File));
  const auto Found = Offered.find(Name);
  if (Found == Offered.end() || !StringRef(Found->second.Flag).contains('=') ||
      !isWanted(Name, U.Flags))
    return false;
  const BuildMacro &Macro = Found->second;
  U.Flags.Macros.push_back(Macro.Flag);
  if (Noted.insert(Macro.Name).second)
    Tree.Notices.emplace(
        Macro.File, "the code needs '" + Macro.Name +
                        "', which this file defines, so it is read with '" +
                        Macro.Flag + "'");
  return true;
}

void UnitFinder::noteBuildMacros(const std::string &File) {
  for (const BuildMacro &Macro : Taken.lookup(File))
    if (Noted.insert(Macro.Name).second)
      Tree.Notices.emplace(Macro.File,
                           "CUDA code lies under '" + Macro.Name +
                               "', which this file defines, so it is read "
                               "with '" +
                               Macro.Flag + "'; '-- -U" + Macro.Name +
                               "' leaves it out");
}

} // namespace cudalint
