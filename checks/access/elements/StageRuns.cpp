// stage-elements for elements that are used piece by piece: each thread loads
// its run into an array, works on that, and stores it back. The array lives in
// registers or in local memory, where neighbouring lanes are always adjacent,
// so a block's runs need not fit into shared memory. vectorize moves a short
// run in the same way, as one aligned struct.

#include "checks/access/elements/ElementRun.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/Dependence.h"
#include "checks/rewrite/edit/Placement.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/Resources.h"
#include "checks/rewrite/steps/ValueText.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace clang;
using llvm::formatv;

namespace cudalint {

static constexpr int64_t RegistersPerBlock = 65536;
static constexpr int64_t MostRegistersPerThread = 256;

namespace {

/// The lines that declare a run's copy, fill it, and store it.
struct RunText {
  std::string Declaration;
  std::vector<std::string> Load, Store;
};

class RunStager {
public:
  RunStager(Program &Unit, const Kernel &Subject, const LaunchConfig &Launched,
            RunMover By)
      : By(By), Unit(Unit), Subject(Subject), Launched(Launched),
        Context(Unit.context()), Sources(Context.getSourceManager()),
        Edits(Context) {}

  RewriteResult stage(ArrayRef<std::string> Buffers) {
    for (const std::string &Name : Buffers) {
      const Term *Base = baseNamed(Name);
      if (!Base) {
        Edits.refuse("'" + Name + "' is not a parameter of the kernel");
        break;
      }
      llvm::Expected<ElementRun> Run =
          findRun(Unit, Subject, Launched, Base, By);
      if (!Run) {
        Edits.refuse(llvm::toString(Run.takeError()));
        break;
      }
      Threads = largestBlock(Unit, Subject);
      noteRun(Base, *Run);
      stageRun(*Run);
    }
    if (!Edits.refused())
      checkResources();
    if (!Edits.refused() && By == RunMover::Warp)
      defineStagedMoves(Subject.Written, Edits);
    if (!Edits.refused())
      assumeThisBuild(Unit, Subject, Sway::Type, Draft);
    for (const auto &[At, Text] : Insertions)
      Edits.insertAt(At, Text + Breaks[At]);
    return Edits.finish(Draft);
  }

private:
  const Term *baseNamed(StringRef Name) const {
    for (const auto &Symbols : Unit.trace(Subject).Parameters)
      for (const Term *Symbol : Symbols)
        if (Symbol->About->Name == Name)
          return Symbol;
    return nullptr;
  }

  void assume(Assumption::Subject Kind, const std::string &What) {
    Draft.Assumes.add(Kind, "assumes that " + What);
  }

  void noteRun(const Term *Base, const ElementRun &Run) {
    assume(Assumption::Build,
           formatv("each thread has {0} element{1} of '{2}' to itself, as in "
                   "this build",
                   Run.Shape.Count, Run.Shape.Count == 1 ? "" : "s",
                   Run.Pointer->getName()));
    const std::vector<Access> &All = Unit.trace(Subject).Accesses;
    for (const Access &Own : All)
      if (Own.Address->Base == Base &&
          llvm::any_of(All, [&](const Access &Other) {
            return conflictBetween(Own, Other) == Conflict::IfAliased;
          }))
        assume(Assumption::NoOverlap, "the kernel's buffers do not overlap");
    for (const auto &Symbols : Unit.trace(Subject).Parameters)
      for (const Term *Symbol : Symbols)
        if (const Term *Value = Run.Assumed.lookup(Symbol))
          assume(Assumption::Launch,
                 formatv("'{0}' is {1}", Symbol->About->Name, Value->Value));
    if (Run.Written)
      assume(Assumption::Launch,
             formatv("no launch lets threads share elements of '{0}'",
                     Run.Pointer->getName()));
  }

  void checkResources() {
    // The compiler does not know how many registers a thread can have.
    const int64_t Registers = RegistersPerBlock / Threads;
    if (Registers < MostRegistersPerThread && !launchBound(Subject.Function) &&
        CopyBytes / 4 > Registers / 4)
      Edits.refuse(formatv("the copies may take more registers than a block of "
                           "{0} threads has",
                           Threads));
    if (!launchBound(Subject.Function))
      assume(Assumption::Resources,
             "the kernel's blocks leave it more registers");
    if (By == RunMover::Warp)
      takeSharedMemory(Unit, Subject, llvm::sum_of(Areas), Draft, Edits);
  }

  /// The last token of a statement, its semicolon included.
  SourceLocation endOf(const Stmt *S) const {
    return Sources.getExpansionRange(statementRange(S, Context)).getEnd();
  }

  /// Adds lines after a token, and after any comment that follows it.
  void addLines(SourceLocation After, ArrayRef<std::string> Lines,
                StringRef Indentation, bool Early) {
    const SourceLocation At = Edits.endOfLine(Edits.spanOf(After).End);
    // What is left of the line brings a space of its own.
    if (!Edits.endsLine(At))
      Breaks[At] = (Edits.newline(After) +
                    Indentation.drop_back(Indentation.ends_with(" ")))
                       .str();
    std::string Text;
    for (const std::string &Line : Lines)
      Text += (Edits.newline(After) + Indentation + Line).str();
    std::string &Added = Insertions[At];
    Added.insert(Early ? 0 : Added.size(), Text);
  }

  /// Works on the text, so that branches of an `#if` that this build skips
  /// change too. Any subscript there must be spelled like one that was traced.
  void redirect(const ElementRun &Run, SourceRange Range, StringRef Copy,
                StringRef First) {
    llvm::StringMap<const ArraySubscriptExpr *> Known;
    std::set<SourceLocation> Pending;
    for (const ArraySubscriptExpr *Use : Run.Subscripts) {
      Known[Edits.text(Use)] = Use;
      Pending.insert(Sources.getSpellingLoc(Use->getBase()->getBeginLoc()));
    }
    const ArrayRef<Token> Tokens = rawTokens(Range, Context);
    const StringRef Name = Run.Pointer->getName();
    for (const Token *Word = Tokens.begin(); Word != Tokens.end(); ++Word) {
      if (!Word->is(tok::raw_identifier) || Word->getRawIdentifier() != Name ||
          std::prev(Word)->isOneOf(tok::period, tok::arrow, tok::coloncolon))
        continue;
      int Depth = 0;
      const Token *Close =
          std::find_if(Word + 1, Tokens.end(), [&](Token Next) {
            Depth += Next.is(tok::l_square) - Next.is(tok::r_square);
            return Depth == 0;
          });
      const ArraySubscriptExpr *Use =
          Close == Tokens.end()
              ? nullptr
              : Known.lookup(Edits.text(
                    SourceRange(Word->getLocation(), Close->getLocation())));
      if (!Use) {
        Edits.refuse(formatv("line {0} uses '{1}' in a way that was not traced",
                             Sources.getSpellingLineNumber(Word->getLocation()),
                             Name));
        return;
      }
      Pending.erase(Word->getLocation());
      std::string Index = Edits.text(
          SourceRange(Word[2].getLocation(), Close[-1].getLocation()));
      const Expr *Written = Use->getIdx()->IgnoreImpCasts();
      if (const auto *Binary = dyn_cast<BinaryOperator>(Written);
          isa<AbstractConditionalOperator>(Written) ||
          (Binary && !Binary->isAdditiveOp() && !Binary->isMultiplicativeOp()))
        Index = "(" + Index + ")";
      Index += (" - " + First).str();
      if (Run.Shape.Step > 1)
        Index = formatv("({0}) / {1}", Index, Run.Shape.Step).str();
      Edits.replace({Word->getLocation(), Close->getLocation()},
                    formatv("{0}[{1}]", Copy, Index));
    }
    if (!Pending.empty())
      Edits.refuseInMacro();
  }

  RunText spellStaged(const ElementRun &Run, StringRef Type, StringRef Copy,
                      StringRef First) const {
    std::string Arguments = std::to_string(Threads);
    if (Run.Shape.Step > 1)
      Arguments += formatv(", {0}", Run.Shape.Step);
    const StringRef Name = Run.Pointer->getName();
    return {formatv("{0} {1}[{2}];", Type, Copy, Run.Shape.Count),
            {formatv("loadStaged<{0}>({1}, {2} + {3});", Arguments, Copy, Name,
                     First)},
            {formatv("storeStaged<{0}>({1} + {2}, {3});", Arguments, Name,
                     First, Copy)}};
  }

  /// For one element that is aligned by its type.
  static RunText spellCopy(const ElementRun &Run, StringRef Type,
                           StringRef Copy, StringRef First) {
    const std::string Far = formatv("{0}[{1}]", Run.Pointer->getName(), First);
    return {formatv("{0} {1}[1];", Type, Copy),
            {formatv("{0}[0] = {1};", Copy, Far)},
            {formatv("{0} = {1}[0];", Far, Copy)}};
  }

  RunText spellVectors(const ElementRun &Run, StringRef Type, StringRef Copy,
                       StringRef Values, StringRef First) {
    const std::string Piece = Edits.freshName("Piece", Subject.Written);
    const std::string Index = Edits.freshName("k", Subject.Written);
    const std::string Start =
        formatv("({0} + {1})", Run.Pointer->getName(), First);
    const std::string Test = formatv("if ((size_t){0} % 16 == 0) ", Start);
    const std::string Loop = formatv(
        "else for (int {0} = 0; {0} < {1}; ++{0}) ", Index, Run.Shape.Count);
    const std::string Own = formatv("{0}.{1}[{2}]", Copy, Values, Index);
    const std::string Far =
        formatv("{0}[{1} + {2}]", Run.Pointer->getName(), First, Index);
    return {formatv("struct __align__(16) {0} {{ {1} {2}[{3}]; } {4};", Piece,
                    Type, Values, Run.Shape.Count, Copy),
            {formatv("{0}{1} = *(const {2} *){3};", Test, Copy, Piece, Start),
             formatv("{0}{1} = {2};", Loop, Own, Far)},
            {formatv("{0}*({1} *){2} = {3};", Test, Piece, Start, Copy),
             formatv("{0}{1} = {2};", Loop, Far, Own)}};
  }

  void stageRun(const ElementRun &Run) {
    const StringRef Name = Run.Pointer->getName();
    const QualType Element = Run.Pointer->getType()->getPointeeType();
    const std::string Type =
        spellElementType(Run.Subscripts.front(), Subject.Function);
    if (const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
        Type.empty() || (Class && !Class->hasTrivialDefaultConstructor()))
      Edits.refuse(formatv("an array of the elements of '{0}' cannot be "
                           "declared without constructing them",
                           Name));
    const Layouts &Types = Unit.arena().Types;
    const bool Wide =
        llvm::any_of(Run.Subscripts, [&](const ArraySubscriptExpr *Use) {
          return Types.sizeOf(Use->getIdx()->getType()) > 4;
        });
    const std::string Start = spellValue(
        Run.First,
        {Subject.Function, Unit.trace(Subject), Run.Statements, Run.Assumed},
        Wide);
    if (Start.empty())
      Edits.refuse(formatv("where a thread's part of '{0}' starts cannot be "
                           "written before its first use",
                           Name));
    const SourceLocation Brace = Run.Opening;
    if (Brace.isMacroID())
      Edits.refuseInMacro();
    if (Edits.refused())
      return;
    const SourceLocation Before = Run.Previous ? endOf(Run.Previous) : Brace;
    const SourceLocation Last = endOf(Run.Statements.back());
    if (!inSameBranch({Brace, Before}, false, Context) ||
        !inSameBranch({Before, Last}, false, Context))
      Edits.refuse("the copy would begin or end under an #if");
    if (!(Before < Sources.getExpansionLoc(Run.Statements[0]->getBeginLoc())))
      Edits.refuseInMacro();

    const bool Snake = Name.contains('_');
    const std::string Copy = Edits.freshName(
        (Name + (Snake ? "_copy" : "Copy")).str(), Subject.Written);
    const std::string First = Edits.freshName(
        (Name + (Snake ? "_first" : "First")).str(), Subject.Written);
    const bool IsOneVector = By == RunMover::Vectors && Run.Shape.Count == 1 &&
                             Types.alignmentOf(Element) >= WidestInstruction;
    const std::string Values = By == RunMover::Vectors && !IsOneVector
                                   ? Edits.freshName("values", Subject.Written)
                                   : "";
    redirect(Run, {Before, Last}, Values.empty() ? Copy : Copy + "." + Values,
             First);

    RunText Text = IsOneVector ? spellCopy(Run, Type, Copy, First)
                   : Values.empty()
                       ? spellStaged(Run, Type, Copy, First)
                       : spellVectors(Run, Type, Copy, Values, First);
    std::vector<std::string> Lines = {
        formatv("const auto {0} = {1};", First, Start), Text.Declaration};
    if (!Run.Overwritten)
      llvm::append_range(Lines, Text.Load);
    const Stmt *Model = Run.Statements.front();
    if (const auto *Attributed = dyn_cast<AttributedStmt>(Model))
      Model = Attributed->getSubStmt();
    std::string Indentation = Edits.indentation(Model->getBeginLoc());
    if (Sources.getExpansionLineNumber(Model->getBeginLoc()) ==
        Sources.getExpansionLineNumber(Brace))
      Indentation += "  ";
    if (!isa<CompoundStmt>(Run.Block) && Braced.insert(Run.Block).second) {
      Insertions[Edits.spanOf(Brace).End].insert(0, " {");
      addLines(Last, {"}"}, Edits.indentation(Brace), true);
    }
    addLines(Before, Lines, Indentation, false);
    if (Run.Written)
      addLines(Last, Text.Store, Indentation, true);
    Areas.insert(stagingBytes(Element, Run.Shape.Count, Threads, Types));
    CopyBytes += Run.Shape.Count * Run.Shape.Size;
  }

  RunMover By;
  Program &Unit;
  const Kernel &Subject;
  const LaunchConfig &Launched;
  const ASTContext &Context;
  const SourceManager &Sources;
  unsigned Threads = 0;
  Editor Edits;
  std::map<SourceLocation, std::string> Insertions;
  /// The line breaks that follow insertions in the middle of a line.
  std::map<SourceLocation, std::string> Breaks;
  llvm::DenseSet<const Stmt *> Braced;
  Fix Draft{.Title =
                By == RunMover::Vectors
                    ? "move each thread's elements 16 bytes at a time"
                    : "work on a copy of each thread's elements, which its "
                      "warp moves through shared memory"};
  /// Moves that need as much shared memory use the same.
  std::set<int64_t> Areas;
  int64_t CopyBytes = 0;
};

} // namespace

RewriteResult stageRuns(const Target &Wanted, RunMover By) {
  Program &Unit = Wanted.Unit;
  std::vector<std::string> Buffers;
  for (const Prediction *P : Wanted.Wasteful)
    if (const std::string &Name = P->Subject->Address->Base->About->Name;
        !llvm::is_contained(Buffers, Name))
      Buffers.push_back(Name);
  RewriteResult Result =
      RunStager(Unit, Wanted.Subject, Wanted.Under.Launched, By).stage(Buffers);
  const auto *Made = std::get_if<Fix>(&Result);
  if (!Made)
    return Result;

  // One text serves every launch of every instantiation.
  const auto SameText = [](const Edit &A, const Edit &B) {
    return A.Text == B.Text;
  };
  for (const Kernel *Instance : instantiationsOf(Unit, Wanted.Subject)) {
    if (Unit.predictions(*Instance).empty() || Instance->Guessed)
      return Refusal{.Reason = "not every instantiation is known"};
    for (const KernelPrediction &Under : Unit.predictions(*Instance)) {
      if (&Under == &Wanted.Under)
        continue;
      const RewriteResult Other =
          RunStager(Unit, *Instance, Under.Launched, By).stage(Buffers);
      if (const auto *Also = std::get_if<Fix>(&Other);
          !Also || !std::ranges::equal(Also->Edits, Made->Edits, SameText))
        return Refusal{.Reason = "a thread's elements differ between "
                                 "launches or instantiations"};
    }
  }
  return Result;
}

} // namespace cudalint
