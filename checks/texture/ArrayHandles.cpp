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

static std::string complaint(const ApiFunction &Known, StringRef Name,
                             bool IsFirst) {
  StringRef Remedy = IsFirst ? "cudaMemcpy2DToArray" : "cudaMemcpy2DFromArray";
  if (Known.Kind == ApiKind::Release)
    Remedy = "cudaFreeArray";
  else if (Known.isDriver())
    Remedy = "cuMemcpy2D";
  else if (Name.contains("Array"))
    Remedy = "cudaMemcpy2DArrayToArray";
  return llvm::formatv(
      "'{0}' takes linear memory, but this is a CUDA array: use '{1}'", Name,
      Remedy);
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
    for (const int Index : Call.Model->Pointers) {
      if (Index == ApiFunction::None)
        continue;
      const Operand &Pointer = Call.Arguments[Index];
      if (Unit.host().allocationOf(Pointer.Value))
        Linear.insert(Pointer.Source);
      if (const ApiCall *Maker = Handles.lookup(Pointer.Value);
          Maker && Pointer.Source && isSound(Call, Unit.index()))
        if (Finding *Made =
                Out.add(Pointer.Source->getBeginLoc(),
                        complaint(*Call.Model, Call.Name,
                                  Index == Call.Model->Pointers[0]))) {
          Out.noteCallers(*Made, Call);
          Out.note(*Made, Maker->Site->getBeginLoc(),
                   "the array is allocated here");
        }
    }
  }
  for (const auto &[Function, Entry] : Unit.index().functions()) {
    // Generic code may choose its call by the type, at run time.
    if (Function->isTemplateInstantiation() ||
        llvm::none_of(Entry.Uses, isCudaApi))
      continue;
    forEach<CallExpr>(Function->getBody(), [&](const CallExpr *Call) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      const StringRef Name =
          Callee && isCudaApi(Callee) ? apiNameOf(Callee) : "";
      const ApiFunction *Known = apiFunction(Name);
      if (!Known)
        return;
      const ArrayRef Arguments(Call->getArgs(), Call->getNumArgs());
      for (const int Index : Known->Pointers)
        if (Index != ApiFunction::None && Index < std::ssize(Arguments) &&
            isArrayHandle(Arguments[Index]) &&
            !Linear.contains(Arguments[Index]))
          Out.add(Arguments[Index]->getBeginLoc(),
                  complaint(*Known, Name, Index == Known->Pointers[0]));
    });
  }
}

} // namespace cudalint
