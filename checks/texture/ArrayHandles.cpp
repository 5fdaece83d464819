// An array's handle converts to `void *`, so this compiles:
//
//   cudaMemcpy(array, pixels, bytes, cudaMemcpyHostToDevice);

#include "checks/texture/ArrayHandles.h"
#include "checks/analysis/ast/Source.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudalint {

static constexpr llvm::StringLiteral ArrayTypes[] = {
    "cudaArray", "cudaMipmappedArray", "CUarray_st", "CUmipmappedArray_st"};

static bool isArrayHandle(const Expr *E) {
  const QualType Object = E->IgnoreParenCasts()->getType()->getPointeeType();
  const RecordDecl *Record =
      Object.isNull() ? nullptr : Object->getAsRecordDecl();
  return Record && llvm::is_contained(ArrayTypes, Record->getName());
}

/// The positions of the arguments that point to linear memory.
static std::array<int, 2> pointersOf(const ApiFunction &Known) {
  if (Known.Kind == ApiKind::Copy)
    return {0, 1};
  if (Known.Kind == ApiKind::Fill || Known.Kind == ApiKind::Release)
    return {0, ApiFunction::None};
  return Known.Pointers;
}

static std::string complaint(const ApiFunction &Known, StringRef Name,
                             bool IsFirst) {
  StringRef Remedy = IsFirst ? "cudaMemcpy2DToArray" : "cudaMemcpy2DFromArray";
  if (Known.Kind == ApiKind::Release)
    Remedy = "cudaFreeArray";
  else if (Known.isDriver())
    Remedy = "cuMemcpy2D";
  else if (Known.Array != ApiFunction::None)
    Remedy = "cudaMemcpy2DArrayToArray";
  return llvm::formatv(
      "'{0}' takes linear memory, but this is a CUDA array: use '{1}'", Name,
      Remedy);
}

/// The callee's name and the arguments of a call, even if it has errors.
static std::pair<StringRef, ArrayRef<const Expr *>> partsOf(const Stmt *S) {
  const Expr *Callee = nullptr;
  ArrayRef<const Expr *> Arguments;
  if (const auto *Call = dyn_cast<CallExpr>(S)) {
    Callee = Call->getCallee();
    Arguments = {Call->getArgs(), Call->getNumArgs()};
  } else if (const auto *Broken = dyn_cast<RecoveryExpr>(S);
             Broken && !Broken->subExpressions().empty()) {
    Callee = Broken->subExpressions().front();
    Arguments = Broken->subExpressions().drop_front();
  }
  Callee = Callee ? Callee->IgnoreParenImpCasts() : nullptr;
  const NamedDecl *Named = nullptr;
  if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(Callee))
    Named = Name->getDecl();
  else if (const auto *Set = dyn_cast_or_null<UnresolvedLookupExpr>(Callee);
           Set && Set->getNumDecls() == 1)
    Named = *Set->decls_begin();
  const auto *Function = dyn_cast_or_null<FunctionDecl>(Named);
  return {Function && isCudaApi(Function) ? apiNameOf(Function) : "",
          Arguments};
}

void checkArrayHandles(Program &Unit, TextureFindings &Out) {
  // The trace follows a handle through `void *`, and knows a variable of an
  // array's type that holds linear memory.
  llvm::DenseMap<const Term *, const ApiCall *> Handles;
  llvm::DenseSet<const Expr *> Linear;
  for (const ApiCall &Call : Unit.host().Calls) {
    if (Call.is(ApiKind::AllocateArray))
      for (const Term *Handle : Call.Arguments[0].Results)
        Handles[Handle] = &Call;
    if (!Call.Model)
      continue;
    for (const int Index : pointersOf(*Call.Model)) {
      if (Index == ApiFunction::None)
        continue;
      const Operand &Pointer = Call.Arguments[Index];
      if (Unit.host().allocationOf(Pointer.Value))
        Linear.insert(Pointer.Source);
      if (const ApiCall *Maker = Handles.lookup(Pointer.Value);
          Maker && Pointer.Source && isSound(Call, Unit.index()))
        if (Finding *Made =
                Out.add(Pointer.Source->getBeginLoc(),
                        complaint(*Call.Model, Call.Name, Index == 0))) {
          Out.noteCallers(*Made, Call);
          Out.note(*Made, Maker->Site->getBeginLoc(),
                   "the array is allocated here");
        }
    }
  }
  for (const FunctionDecl *Function :
       llvm::make_first_range(Unit.index().functions()))
    forEachStatement(Function->getBody(), [&](const Stmt *S) {
      const auto [Name, Arguments] = partsOf(S);
      const ApiFunction *Known = Name.empty() ? nullptr : apiFunction(Name);
      // Generic code may choose its call by the type, at run time.
      if (!Known || Function->isTemplateInstantiation())
        return;
      for (const int Index : pointersOf(*Known))
        if (Index != ApiFunction::None && Index < std::ssize(Arguments) &&
            isArrayHandle(Arguments[Index]) &&
            !Linear.contains(Arguments[Index]))
          Out.add(Arguments[Index]->getBeginLoc(),
                  complaint(*Known, Name, Index == 0));
    });
}

} // namespace cudalint
