#ifndef CUDALINT_CHECKS_ANALYSIS_HOST_CALLGRAPH_H
#define CUDALINT_CHECKS_ANALYSIS_HOST_CALLGRAPH_H

#include "checks/analysis/ast/Index.h"
#include "checks/analysis/summary/Summary.h"
#include "llvm/ADT/StringSet.h"

namespace cudalint {

/// What a unit's host functions lead to, also by way of its imports.
class CallGraph {
public:
  CallGraph(const Index &Functions, const Imports &Imported);

  const Index &Functions;
  const Imports &Imported;

  /// Whether it may come to a launch or to the CUDA API.
  bool reachesCuda(const clang::FunctionDecl *Function) const {
    return ReachesCuda.contains(Function);
  }
  /// Whether it may make a pitched buffer, an array or a texture.
  bool setsUp(const clang::FunctionDecl *Function) const;
  bool setsUp(const FunctionSummary &Summary) const {
    return SummariesSettingUp.contains(&Summary);
  }
  /// Whether another function of the unit, or an imported one, may call it.
  bool isCalled(const clang::FunctionDecl *Function) const;
  /// Whether a class in view has its own version of a virtual function.
  bool isOverridden(const clang::CXXMethodDecl *Method) const {
    return Overridden.contains(Method->getCanonicalDecl());
  }

  /// Null unless the function is external, and its summary was imported.
  const FunctionSummary *summaryOf(const clang::FunctionDecl *Function) const;
  /// The unit's function, kernel or global for a symbol, or null.
  const clang::ValueDecl *find(const Symbol &Id) const;

  /// The constructor that best shows what an object of the class holds, or null
  /// if none sets anything up.
  const clang::CXXConstructorDecl *
  tellingConstructor(const clang::CXXRecordDecl *Class) const;

private:
  using FunctionSet = llvm::DenseSet<const clang::FunctionDecl *>;
  FunctionSet
  leadingTo(llvm::function_ref<bool(const Index::Entry &)> Wanted) const;
  void findSummariesSettingUp();

  llvm::DenseMap<const clang::FunctionDecl *,
                 llvm::SmallVector<const clang::FunctionDecl *, 2>>
      Callers;
  FunctionSet ReachesCuda, SetsUp, Overridden;
  llvm::DenseSet<const FunctionSummary *> SummariesSettingUp;
  llvm::StringSet<> CalledByImports;
  /// By the name in their symbols. Filled on first use.
  mutable llvm::StringMap<llvm::SmallVector<const clang::ValueDecl *, 1>> Named;
  mutable llvm::StringMap<const clang::ValueDecl *> ByUsr;
};

/// False for one that is handed memory, or another object of its class, as it
/// may only wrap or copy that.
bool standsAlone(const clang::CXXConstructorDecl *Constructor);

/// The class of the object that a parameter is, or points or refers to.
const clang::CXXRecordDecl *classBehind(clang::QualType Type);

} // namespace cudalint

#endif
