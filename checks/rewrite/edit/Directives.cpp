#include "checks/rewrite/edit/Directives.h"
#include "checks/rewrite/edit/LogicalLines.h"

using namespace clang;

namespace cudalint {

Directives::Directives(Program &Unit)
    : Context(Unit.context()), Sources(Context.getSourceManager()) {}

static StringRef nameIn(const LogicalLine &Line) {
  return !Line.Operands.empty() && Line.Operands[0].is(tok::raw_identifier)
             ? Line.Operands[0].getRawIdentifier()
             : "";
}

/// The names that a conditional asks about.
static SmallVector<StringRef> namesTestedBy(const LogicalLine &Line) {
  SmallVector<StringRef> Names;
  for (const Token &Word : Line.Operands)
    if (Word.is(tok::raw_identifier) && Word.getRawIdentifier() != "defined")
      Names.push_back(Word.getRawIdentifier());
  return Names;
}

/// `#ifndef X` and a bare `#define X`, with more than that to guard.
static bool opensGuard(ArrayRef<LogicalLine> Lines) {
  const SmallVector<StringRef> Tested = namesTestedBy(Lines[0]);
  return Lines.size() > 2 && Tested.size() == 1 &&
         Lines[1].Directive == "define" && nameIn(Lines[1]) == Tested[0] &&
         (Lines[1].Operands.size() == 1 || Lines[1].Text.ends_with(" 1")) &&
         Lines[2].Depth >= Lines[0].Depth &&
         !Lines[2].Directive.starts_with("el");
}

/// Device code is always compiled on the same side of such a test.
static bool testsLanguage(const LogicalLine &Line) {
  return llvm::all_of(namesTestedBy(Line),
                      [](StringRef Name) {
                        return llvm::is_contained(
                            {"__CUDACC__", "__CUDA_ARCH__", "__cplusplus"},
                            Name);
                      }) &&
         llvm::none_of(Line.Operands, [](const Token &Word) {
           return Word.is(tok::numeric_constant);
         });
}

static Directives::Definition readDefinition(const LogicalLine &Line) {
  ArrayRef<Token> Body = ArrayRef(Line.Operands).drop_front();
  if (!Body.empty() && Body[0].is(tok::l_paren) && !Body[0].hasLeadingSpace()) {
    Body = Body.drop_until(
        [](const Token &Word) { return Word.is(tok::r_paren); });
    Body = Body.drop_front(!Body.empty());
  }
  return {Line.Operands[0].getLocation(), Body.vec()};
}

const Directives::Scan &Directives::scanOf(FileID File) {
  const auto [Known, IsNew] = Scans.try_emplace(File);
  Scan &Found = Known->second;
  if (!IsNew)
    return Found;
  const std::vector<LogicalLine> Lines = linesOf(File, Context);
  // The start of each open branch, invalid unless the branch is optional.
  std::vector<SourceLocation> Open;
  for (const auto [Index, Line] : llvm::enumerate(Lines)) {
    const StringRef Name = Line.Directive;
    if (Name == "define" && !nameIn(Line).empty())
      Found.Definitions[nameIn(Line)].push_back(readDefinition(Line));
    const bool Opens = Name.starts_with("if");
    const bool Turns = Name.starts_with("el");
    if (Opens || Turns || Name == "include")
      Found.Conditionals.push_back(Line.Start);
    bool Optional = Opens && !testsLanguage(Line) &&
                    !opensGuard(ArrayRef(Lines).drop_front(Index));
    if ((Turns || Name == "endif") && !Open.empty()) {
      if (Open.back().isValid())
        Found.OptionalBranches.emplace_back(Open.back(), Line.Start);
      Optional = Open.back().isValid() || !testsLanguage(Line);
      Open.pop_back();
    }
    if (Opens || Turns)
      Open.push_back(Optional ? Line.Start : SourceLocation());
  }
  return Found;
}

std::vector<const Directives::Definition *>
Directives::definitionsOf(StringRef Macro, FileID File) {
  const auto &All = scanOf(File).Definitions;
  std::vector<const Definition *> Found;
  if (const auto Named = All.find(Macro); Named != All.end())
    llvm::append_range(Found, llvm::make_pointer_range(Named->second));
  return Found;
}

bool Directives::hasConditional(SourceRange Range) {
  const CharSourceRange Written = Sources.getExpansionRange(Range);
  const std::vector<SourceLocation> &All =
      scanOf(Sources.getFileID(Written.getBegin())).Conditionals;
  const auto Next = llvm::lower_bound(All, Written.getBegin());
  return Next != All.end() && *Next < Written.getEnd();
}

std::vector<SourceLocation> Directives::branchesAround(SourceLocation Where) {
  std::vector<SourceLocation> Starts;
  for (; Where.isValid();
       Where = Sources.getIncludeLoc(Sources.getFileID(Where))) {
    Where = Sources.getExpansionLoc(Where);
    for (const SourceRange Branch :
         scanOf(Sources.getFileID(Where)).OptionalBranches)
      if (Branch.getBegin() < Where && Where < Branch.getEnd())
        Starts.push_back(Branch.getBegin());
  }
  return Starts;
}

bool Directives::isOptional(SourceLocation Where, SourceLocation Use) {
  const std::vector<SourceLocation> Shared = branchesAround(Use);
  return llvm::any_of(branchesAround(Where), [&](SourceLocation Start) {
    return !llvm::is_contained(Shared, Start);
  });
}

} // namespace cudalint
