// pitch-copy: passes a buffer's own pitch to a copy or memset.
//
//   cudaMemset(image, 0, bytesPerRow * height);
//
//   cudaMemset2D(image, pitch, 0, bytesPerRow, height);

#include "checks/analysis/ast/Source.h"
#include "checks/pitch/PitchElements.h"
#include "checks/pitch/PitchFixes.h"
#include "checks/rewrite/edit/Spelling.h"

using namespace clang;

namespace cudalint {

std::string nameIn(ArrayRef<NamedValue> Scope, const Polynomial &Value,
                   Pitches &View) {
  std::string Best;
  for (const NamedValue &Named : Scope)
    if (View.exact(Named.Value) == Value &&
        (Best.empty() || Named.Spelling.size() < Best.size()))
      Best = Named.Spelling;
  return Best;
}

/// Whether an expression names no variable, so that it reads the same anywhere.
static bool isFreeStanding(const Expr *E) {
  bool Free = true;
  forEachStatement(E, [&](const Stmt *S) {
    Free &= !isa<DeclRefExpr, MemberExpr, SubstNonTypeTemplateParmExpr>(S);
  });
  return Free;
}

namespace {

/// Writes an allocation's measures in the names that one call has in scope.
class Measures {
public:
  Measures(Program &Unit, const ApiCall &Call, Editor &Edits)
      : Unit(Unit), Call(Call), Edits(Edits), Host(Unit) {}

  std::string pitch(const Allocation &Buffer) {
    return required(nameIn(Call.Scope, Host.exact(Buffer.Pitch), Host),
                    "the pitch of '" + Buffer.Address->About->Name + "'");
  }

  std::string width(const Allocation &Buffer) {
    std::string Text = name(Buffer.Width, Host.exact(Buffer.Width.Value));
    const int64_t Size = Unit.arena().Types.sizeOf(Buffer.Element);
    const auto Columns = Host.exact(Buffer.Width.Value).dividedBy(Size);
    const std::string Type =
        spellElement(Buffer.Element, Buffer.Site, Call.Path->Function);
    if (Text.empty() && Columns && !Type.empty())
      if (const std::string Count = name(Buffer.Width, *Columns);
          !Count.empty())
        Text = Count + " * sizeof(" + Type + ")";
    return required(Text, "the width of a row");
  }

  std::string rows(const Allocation &Buffer, bool AllSlices) {
    std::string Text = required(
        name(Buffer.Height, Host.exact(Buffer.Height.Value)), "the height");
    if (AllSlices && !Buffer.Depth.Value->isConstant(1))
      Text +=
          " * " + required(name(Buffer.Depth, Host.exact(Buffer.Depth.Value)),
                           "the depth");
    return Text;
  }

  Pitches &view() { return Host; }

private:
  /// Equal numbers may mean different things, so the names that the allocation
  /// itself used come first.
  std::string name(const Operand &Original, const Polynomial &Value) {
    std::vector<NamedValue> Same;
    forEach<Expr>(Original.Source, [&](const Expr *Part) {
      for (const NamedValue &Named : Call.Scope)
        if (Named.Spelling == textOf(Part, Unit.context()))
          Same.push_back(Named);
    });
    if (std::string Text = nameIn(Same, Value, Host); !Text.empty())
      return Text;
    if (Original.Source && isFreeStanding(Original.Source) &&
        Host.exact(Original.Value) == Value)
      return asFactor(Original.Source, Edits);
    return Value.constant() ? "" : nameIn(Call.Scope, Value, Host);
  }

  std::string required(std::string Text, const std::string &What) {
    if (Text.empty())
      Edits.refuse(What + " has no name here");
    return Text;
  }

  Program &Unit;
  const ApiCall &Call;
  Editor &Edits;
  Pitches Host;
};

} // namespace

static void makeTwoDimensional(const ApiCall &Call, const Allocation &Buffer,
                               ArrayRef<RowUse> All, Measures &Names,
                               Editor &Edits) {
  StringRef Name = Call.Name;
  const bool Async = Name.consume_back("Async");
  if (Name != "cudaMemcpy" && Name != "cudaMemset") {
    Edits.refuse("its 2D form takes other arguments");
    return;
  }
  Pitches &Host = Names.view();
  const Polynomial Slice =
      Host.exact(Buffer.Width.Value) * Host.exact(Buffer.Height.Value);
  const Polynomial Bytes = Host.exact(Call.Arguments[2].Value);
  if (Bytes != Slice && Bytes != Slice * Host.exact(Buffer.Depth.Value))
    Edits.refuse("the call does not cover whole rows of the buffer");

  const std::string Width = Names.width(Buffer);
  for (unsigned Index = 0; Index < (Call.is(ApiKind::Copy) ? 2 : 1); ++Index) {
    const Operand &Pointer = Call.Arguments[Index];
    const Allocation *Side = Host.bufferOf(Pointer.Value);
    const bool Pitched =
        Side && Side->Pitch && llvm::any_of(All, [&](const RowUse &Use) {
          return Use.Buffer == Side && Use.Steps == RowUse::Pitched;
        });
    if (Pitched &&
        (Host.exact(Pointer.Value) != Polynomial(Side->Address) ||
         Host.exact(Side->Width.Value) != Host.exact(Buffer.Width.Value)))
      Edits.refuse("the call does not cover whole rows of the buffer");
    Edits.insertAfter(Pointer.Source->getEndLoc(),
                      ", " + (Pitched ? Names.pitch(*Side) : Width));
  }
  Edits.replace(Call.Site->getCallee()->getSourceRange(),
                Name.str() + (Async ? "2DAsync" : "2D"));
  Edits.replace(Call.Arguments[2].Source->getSourceRange(),
                Width + ", " + Names.rows(Buffer, Bytes != Slice));
}

static RewriteResult fixOneExecution(Program &Unit, const RowUse &Fault,
                                     ArrayRef<RowUse> All) {
  Editor Edits(Unit.context());
  Measures Names(Unit, *Fault.Call, Edits);
  Fix Draft{.Rewrite = PitchCopy.str(),
            .Title = "make it a 2D call with the pitch",
            .Assumes = {{Assumption::Behaviour,
                         "changes which bytes '" + Fault.Call->Name.str() +
                             "' covers on " +
                             lineOf(Fault.Call->Site, Unit.context())}}};
  if (!Fault.Pitch) {
    makeTwoDimensional(*Fault.Call, *Fault.Buffer, All, Names, Edits);
    return Edits.finish(std::move(Draft));
  }
  Draft.Title = "pass the buffer's own pitch";
  if (!Fault.Call->Model)
    Edits.refuse("the library may take the pitch in another unit or type");
  else if (!Fault.Buffer->Pitch ||
           !holds(Fault.Path->Function->getBody(), Fault.Pitch.Source))
    Edits.refuse("the right pitch has no name where this one is set");
  else
    Edits.replace(Fault.Pitch.Source->getSourceRange(),
                  Names.pitch(*Fault.Buffer));
  return Edits.finish(std::move(Draft));
}

RewriteResult transferWithPitch(Program &Unit, const RowUse &Fault,
                                ArrayRef<RowUse> All) {
  RewriteResult Result = fixOneExecution(Unit, Fault, All);
  const auto *Draft = std::get_if<Fix>(&Result);
  if (!Draft)
    return Result;
  // The call may be in a helper that is also used on other buffers.
  const auto SameText = [](const Edit &A, const Edit &B) {
    return A.Text == B.Text;
  };
  for (const ApiCall &Call : Unit.host().Calls)
    if (Call.Site->getSourceRange() == Fault.Call->Site->getSourceRange() &&
        llvm::none_of(All, [&](const RowUse &Other) {
          if (Other.Call != &Call || Other.Steps != Fault.Steps)
            return false;
          const RewriteResult Theirs = fixOneExecution(Unit, Other, All);
          const auto *Offered = std::get_if<Fix>(&Theirs);
          return Offered &&
                 std::ranges::equal(Offered->Edits, Draft->Edits, SameText);
        }))
      return Refusal{Draft->Rewrite, "the call also runs on other buffers"};
  return Result;
}

} // namespace cudalint
