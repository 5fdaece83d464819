// What a checker does in any build, also under the branches that this one
// skips.

#include "checks/analysis/ast/Source.h"
#include "checks/unchecked/Checkers.h"
#include <deque>

using namespace clang;

namespace cudalint {

/// How many macros deep an argument is followed.
constexpr unsigned MaxDepth = 4;
static constexpr StringRef Unevaluating[] = {"assert", "sizeof", "decltype"};
static constexpr StringRef Exiting[] = {"exit",       "_exit", "_Exit",
                                        "quick_exit", "abort", "terminate",
                                        "assert",     "raise"};
static constexpr StringRef Streams[] = {"cerr", "cout", "clog"};

/// The user's definitions of a macro: those in the file that defines it in this
/// build, or else in the file of `Near`.
SmallVector<ArrayRef<Token>>
Checkers::definitionsOf(StringRef Name, SourceLocation Near) const {
  if (const MacroDirective *Latest =
          PP.getLocalMacroDirectiveHistory(&Context.Idents.get(Name)))
    Near = Latest->getLocation();
  if (Near.isInvalid() || Sources.isInSystemHeader(Near))
    return {};
  return WrittenFile::at(Near, Context).definitionsOf(Name);
}

bool Checkers::evaluatesAlways(StringRef Name, unsigned Parameter, Checker &C,
                               unsigned Depth) const {
  for (const ArrayRef<Token> Definition : definitionsOf(Name, C.Complete)) {
    const auto [Parameters, Length] = splitCall(Definition);
    if (Parameters.empty() || Definition[1].hasLeadingSpace())
      continue;
    const ArrayRef<Token> Declared =
        Parameters[std::min<size_t>(Parameter, Parameters.size() - 1)];
    if (Declared.empty())
      return false;
    const StringRef Status = Declared.front().is(tok::ellipsis)
                                 ? "__VA_ARGS__"
                                 : wordOf(Declared.front());
    const ArrayRef<Token> Text = Definition.drop_front(Length);
    const auto IsEvaluated = [&](size_t I) {
      for (auto Around = parenthesesAround(Text, I); Around && Around->Open > 0;
           Around = parenthesesAround(Text, Around->Open))
        if (const StringRef Callee = wordOf(Text[Around->Open - 1]);
            llvm::is_contained(Unevaluating, Callee) ||
            (!Callee.empty() && Depth < MaxDepth &&
             !evaluatesAlways(Callee, Around->Argument, C, Depth + 1)))
          return false;
      return I == 0 || Text[I - 1].isNot(tok::hash);
    };
    const size_t Count = llvm::count_if(llvm::seq(Text.size()), [&](size_t I) {
      return wordOf(Text[I]) == Status && IsEvaluated(I);
    });
    if (Count == 0)
      return false;
    C.NeedsVariable |= Count > 1;
  }
  return true;
}

void Checkers::addEffects(Checker &C) const {
  // Macros come first: their text lands in the caller.
  std::deque<std::pair<ArrayRef<Token>, bool>> Pending;
  llvm::StringSet<> Macros, Functions;
  const auto AddMacro = [&](StringRef Name, const MacroInfo *Macro,
                            bool InCaller) {
    if (!Macros.insert(Name).second)
      return;
    auto Texts = definitionsOf(Name, C.Complete);
    if (Macro)
      Texts.push_back(Macro->tokens());
    for (const ArrayRef<Token> Text : Texts)
      Pending.emplace_front(Text, InCaller);
  };
  const auto AddFunction = [&](StringRef Name, bool IsForeign) {
    if (!Functions.insert(Name).second)
      return;
    for (const FunctionDecl *Function : Defined.lookup(Name))
      Pending.emplace_back(rawTokens(Function->getSourceRange(), Context),
                           false);
    C.IsOpaque |=
        !Defined.contains(Name) &&
        (IsForeign || any_of(lookUp(Name), [](const NamedDecl *Found) {
           return Found->getAsFunction() && !isLibrary(Found);
         }));
  };
  if (C.Macro)
    AddMacro(C.Name, C.Macro, true);
  for (const FunctionDecl *Function : C.Functions)
    AddFunction(nameOf(Function), /*IsForeign=*/true);

  while (!Pending.empty()) {
    const auto [Text, InCaller] = Pending.front();
    Pending.pop_front();
    for (size_t I = 0; I < Text.size(); ++I) {
      const StringRef Word = wordOf(Text[I]);
      if (Word.empty())
        continue;
      C.Throws |= Word == "throw";
      C.Exits |= llvm::is_contained(Exiting, Word);
      C.Synchronizes |= Word.contains("Synchronize");
      C.FetchesLastError |= Word.ends_with("LastError");
      C.NamesGlobal |=
          InCaller && (llvm::is_contained(Streams, Word) ||
                       any_of(lookUp(Word), llvm::IsaPred<VarDecl>));
      AddMacro(Word, PP.getMacroInfo(&Context.Idents.get(Word)), InCaller);
      if (I + 1 < Text.size() && Text[I + 1].isOneOf(tok::l_paren, tok::less))
        AddFunction(Word, I > 1 && Text[I - 1].is(tok::coloncolon) &&
                              wordOf(Text[I - 2]) != "std");
    }
  }
}

/// Whether only the compiler and its headers decide a condition.
static bool testsToolchain(ArrayRef<Token> Condition) {
  return all_of(Condition, [](const Token &T) {
    const StringRef Word = wordOf(T);
    return Word.empty() || Word == "defined" || Word.starts_with("__");
  });
}

/// Whether every build that compiles a place has a checker that was looked at.
bool Checkers::existsWherever(const Checker &C, SourceLocation Place) const {
  const WrittenFile &Here = WrittenFile::at(Place, Context);
  const auto Given = Here.conditionsAt(Place);
  const StringRef Name = StringRef(C.Name).substr(C.Name.rfind(':') + 1);
  const bool IsUsedHere =
      any_of(Here.mentionsOf(Name), [&](SourceLocation Mention) {
        return Here.isBuiltWith(Mention, Place);
      });
  for (SourceLocation At = C.Complete; At.isValid();
       At = Sources.getIncludeLoc(Sources.getFileID(At))) {
    if (Sources.isInSystemHeader(At))
      continue;
    const WrittenFile &File = WrittenFile::at(At, Context);
    for (const LogicalLine *Condition : File.conditionsAt(At)) {
      if (llvm::is_contained(Given, Condition))
        continue;
      const bool Alternates = File.hasAlternative(Condition);
      // Another build includes a definition that is not in view.
      if (Alternates && At != C.Complete && C.Macro &&
          !Sources.isInSystemHeader(C.Complete))
        return false;
      if (!IsUsedHere && !testsToolchain(Condition->operands()) &&
          !(Alternates && File.definitionsOf(Name).size() > 1))
        return false;
    }
  }
  return true;
}

} // namespace cudalint
