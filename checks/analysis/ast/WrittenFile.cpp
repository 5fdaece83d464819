#include "checks/analysis/ast/WrittenFile.h"
#include "checks/analysis/ast/Memo.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudalint {

StringRef wordOf(const Token &T) {
  if (T.is(tok::raw_identifier))
    return T.getRawIdentifier();
  const IdentifierInfo *Name = T.getIdentifierInfo();
  return Name ? Name->getName() : "";
}

std::optional<Parentheses> parenthesesAround(ArrayRef<Token> Tokens,
                                             size_t Index) {
  unsigned Commas = 0;
  for (int Depth = 0; Index-- > 0;) {
    const Token &T = Tokens[Index];
    Depth += T.is(tok::r_paren) - T.is(tok::l_paren);
    if (Depth < 0)
      return Parentheses{Index, Commas};
    if (Depth == 0 && T.isOneOf(tok::semi, tok::l_brace, tok::r_brace))
      break;
    Commas += Depth == 0 && T.is(tok::comma);
  }
  return std::nullopt;
}

std::pair<SmallVector<ArrayRef<Token>>, size_t>
splitCall(ArrayRef<Token> Tokens) {
  SmallVector<ArrayRef<Token>> Arguments;
  if (Tokens.size() < 3 || Tokens[1].isNot(tok::l_paren))
    return {};
  for (size_t I = 2, Start = 2, Depth = 1; I < Tokens.size(); ++I) {
    Depth += Tokens[I].is(tok::l_paren) - Tokens[I].is(tok::r_paren);
    if (Depth == 0 || (Depth == 1 && Tokens[I].is(tok::comma))) {
      Arguments.push_back(Tokens.slice(Start, I - Start));
      Start = I + 1;
    }
    if (Depth == 0)
      return {Arguments, I + 1};
  }
  return {};
}

StringRef LogicalLine::definedName() const {
  return Directive == "define" && !operands().empty() ? wordOf(operands()[0])
                                                      : "";
}

const WrittenFile &WrittenFile::at(SourceLocation Place,
                                   const ASTContext &Context) {
  const FileID File =
      Context.getSourceManager().getDecomposedExpansionLoc(Place).first;
  return memoOf<std::map<FileID, WrittenFile>>(Context)
      .try_emplace(File, File, Context)
      .first->second;
}

WrittenFile::WrittenFile(FileID File, const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  const llvm::MemoryBufferRef Buffer = Sources.getBufferOrFake(File);
  Lexer Raw(File, Buffer, Sources, Context.getLangOpts());
  for (Token Next; Raw.LexFromRawLexer(Next), Next.isNot(tok::eof);) {
    Tokens.push_back(Next);
    if (Next.is(tok::raw_identifier))
      Words[Next.getRawIdentifier()].push_back(Next.getLocation());
  }
  splitLines(Buffer.getBuffer(), Sources);
  nestBranches();
  for (const LogicalLine &Line : Lines)
    if (const StringRef Name = Line.definedName(); !Name.empty())
      Definitions[Name].push_back(Line.operands());
}

void WrittenFile::splitLines(StringRef Buffer, const SourceManager &Sources) {
  int Depth = 0;
  for (size_t First = 0, End = 1; First < Tokens.size(); First = End++) {
    while (End < Tokens.size() && !Tokens[End].isAtStartOfLine())
      ++End;
    const ArrayRef<Token> Own = tokens().slice(First, End - First);
    const StringRef Name =
        Own.size() > 1 && Own[0].is(tok::hash) ? wordOf(Own[1]) : "";
    Depth += Name.starts_with("if") - (Name == "endif");
    Lines.push_back(
        {Name,
         Buffer.slice(Sources.getFileOffset(Own.front().getLocation()),
                      Sources.getFileOffset(Own.back().getEndLoc())),
         Own, Depth});
  }
}

/// The names that a conditional asks about.
static SmallVector<StringRef> namesTestedBy(const LogicalLine &Line) {
  SmallVector<StringRef> Names;
  for (const Token &Word : Line.operands())
    if (!wordOf(Word).empty() && wordOf(Word) != "defined")
      Names.push_back(wordOf(Word));
  return Names;
}

/// `#ifndef X` and a bare `#define X`, with more than that to guard.
static bool opensIncludeGuard(ArrayRef<LogicalLine> Lines) {
  const SmallVector<StringRef> Tested = namesTestedBy(Lines[0]);
  return Lines.size() > 2 && Tested.size() == 1 &&
         Lines[1].definedName() == Tested[0] &&
         (Lines[1].operands().size() == 1 || Lines[1].Text.ends_with(" 1")) &&
         Lines[2].Depth >= Lines[0].Depth && !Lines[2].continuesConditional();
}

/// Device code is always compiled on the same side of such a test.
static bool testsLanguage(const LogicalLine &Line) {
  static constexpr StringRef Names[] = {"__CUDACC__", "__CUDA_ARCH__",
                                        "__cplusplus"};
  return all_of(namesTestedBy(Line),
                [](StringRef Name) { return is_contained(Names, Name); }) &&
         none_of(Line.operands(),
                 [](const Token &T) { return T.is(tok::numeric_constant); });
}

void WrittenFile::nestBranches() {
  const LogicalLine *Open = nullptr;
  for (LogicalLine &Line : Lines) {
    if (Line.opensConditional())
      Line.IsChoice = !testsLanguage(Line) &&
                      !opensIncludeGuard(lines().drop_front(&Line - &Lines[0]));
    if (Open && Line.continuesConditional())
      Line.IsChoice = Open->IsChoice || !testsLanguage(Line);
    if (Open && (Line.continuesConditional() || Line.Directive == "endif"))
      Open = Open->Opener;
    Line.Opener = Open;
    if (Line.opensConditional() || Line.continuesConditional())
      Open = &Line;
  }
}

size_t WrittenFile::indexOf(SourceLocation Place) const {
  return llvm::partition_point(
             Tokens, [&](const Token &T) { return T.getLocation() < Place; }) -
         Tokens.begin();
}

const LogicalLine &WrittenFile::lineAt(SourceLocation Place) const {
  assert(!Lines.empty() && "a file without tokens has no places of interest");
  return *std::prev(
      std::partition_point(Lines.begin() + 1, Lines.end(),
                           [&](const auto &L) { return L.start() <= Place; }));
}

ArrayRef<SourceLocation> WrittenFile::mentionsOf(StringRef Word) const {
  const auto Found = Words.find(Word);
  return Found == Words.end() ? ArrayRef<SourceLocation>()
                              : ArrayRef(Found->second);
}

SmallVector<ArrayRef<Token>> WrittenFile::definitionsOf(StringRef Name) const {
  return Definitions.lookup(Name);
}

bool WrittenFile::preventsRedefinition(const LogicalLine *Condition) const {
  if (Condition == &Lines.back() || hasAlternative(Condition))
    return false;
  const StringRef Name = Condition[1].definedName();
  return (Condition->Directive == "ifndef" || Condition->Text.contains('!')) &&
         is_contained(namesTestedBy(*Condition), Name);
}

SmallVector<const LogicalLine *>
WrittenFile::branchesAt(SourceLocation Place) const {
  SmallVector<const LogicalLine *> Branches;
  if (!Lines.empty())
    for (const LogicalLine *Line = &lineAt(Place); (Line = Line->Opener);)
      Branches.push_back(Line);
  return Branches;
}

SmallVector<const LogicalLine *>
WrittenFile::conditionsAt(SourceLocation Place) const {
  SmallVector<const LogicalLine *> Conditions = branchesAt(Place);
  erase_if(Conditions,
           [&](const LogicalLine *Line) { return preventsRedefinition(Line); });
  return Conditions;
}

bool WrittenFile::hasAlternative(const LogicalLine *Condition) const {
  return any_of(lines()
                    .drop_front(Condition - Lines.data())
                    .take_while([&](const LogicalLine &Line) {
                      return Line.Depth >= Condition->Depth;
                    }),
                [&](const LogicalLine &Line) {
                  return Line.Depth == Condition->Depth &&
                         Line.continuesConditional();
                });
}

bool WrittenFile::isBuiltWith(SourceLocation Other,
                              SourceLocation Place) const {
  const auto Given = conditionsAt(Place);
  return lineAt(Other).Directive.empty() &&
         llvm::all_of(conditionsAt(Other), [&](const LogicalLine *Needed) {
           return llvm::is_contained(Given, Needed);
         });
}

ArrayRef<Token> rawTokens(SourceRange Range, const ASTContext &Context) {
  const CharSourceRange Written =
      Context.getSourceManager().getExpansionRange(Range);
  const WrittenFile &File = WrittenFile::at(Written.getBegin(), Context);
  return File.tokens()
      .slice(File.indexOf(Written.getBegin()))
      .take_while(
          [&](const Token &T) { return T.getLocation() <= Written.getEnd(); });
}

SmallVector<const LogicalLine *> directivesIn(SourceRange Range,
                                              const ASTContext &Context) {
  const CharSourceRange Written =
      Context.getSourceManager().getExpansionRange(Range);
  const ArrayRef<LogicalLine> Lines =
      WrittenFile::at(Written.getBegin(), Context).lines();
  const LogicalLine *Line = partition_point(Lines, [&](const LogicalLine &L) {
    return L.start() < Written.getBegin();
  });
  SmallVector<const LogicalLine *> Found;
  for (; Line != Lines.end() && Line->start() < Written.getEnd(); ++Line)
    if (!Line->Directive.empty())
      Found.push_back(Line);
  return Found;
}

bool hasPreprocessing(SourceRange Range, const ASTContext &Context) {
  return any_of(directivesIn(Range, Context), [](const LogicalLine *Line) {
    return Line->Directive != "pragma";
  });
}

bool hasConditional(SourceRange Range, const ASTContext &Context) {
  return any_of(directivesIn(Range, Context), [](const LogicalLine *Line) {
    return Line->opensConditional() || Line->continuesConditional() ||
           Line->Directive == "include";
  });
}

bool inSameBranch(SourceRange Between, bool MayNest,
                  const ASTContext &Context) {
  int Depth = 0;
  for (const LogicalLine *Line : directivesIn(Between, Context)) {
    const bool Closes = Line->Directive == "endif";
    if (Depth == 0 && (Closes || Line->continuesConditional()))
      return false;
    Depth += Line->opensConditional() - Closes;
  }
  return MayNest || Depth == 0;
}

/// The choices that lead to a place, also those around the `#include`s that do.
static SmallVector<const LogicalLine *> choicesAt(SourceLocation Place,
                                                  const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  SmallVector<const LogicalLine *> Choices;
  for (; Place.isValid();
       Place = Sources.getIncludeLoc(Sources.getFileID(Place))) {
    Place = Sources.getExpansionLoc(Place);
    copy_if(WrittenFile::at(Place, Context).branchesAt(Place),
            std::back_inserter(Choices), std::mem_fn(&LogicalLine::IsChoice));
  }
  return Choices;
}

bool isOptional(SourceLocation Where, SourceLocation Use,
                const ASTContext &Context) {
  const auto Given = choicesAt(Use, Context);
  return any_of(choicesAt(Where, Context), [&](const LogicalLine *Needed) {
    return !is_contained(Given, Needed);
  });
}

ArrayRef<Token> macroBody(ArrayRef<Token> Definition) {
  const bool HasParameters =
      Definition.size() > 1 && !Definition[1].hasLeadingSpace();
  return Definition.drop_front(
      std::max<size_t>(HasParameters ? splitCall(Definition).second : 0, 1));
}

} // namespace cudalint
