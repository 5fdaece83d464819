#ifndef CUDALINT_CHECKS_ACCESS_STRUCTS_SOASTRUCT_H
#define CUDALINT_CHECKS_ACCESS_STRUCTS_SOASTRUCT_H

#include "checks/analysis/ast/Layout.h"
#include "checks/rewrite/edit/Editor.h"
#include "checks/rewrite/edit/Style.h"
#include "llvm/ADT/MapVector.h"
#include <map>

namespace cudalint {

/// The struct of arrays that stands in for a pointer to structs: one pointer
/// for each field, and only those member functions that the program needs.
class SoaStruct {
public:
  /// What becomes of a call to the CUDA runtime.
  enum HostCall : uint8_t { Allocate, Release, Fill, Upload, Download, Copy };

  struct Column {
    /// Such as ".position.x" or ".weights[2]", in the element and in this.
    std::string Path;
    int64_t Offset = 0;
    int64_t Size = 0;
  };

  /// Refuses through `Edits` if the element cannot be taken apart.
  SoaStruct(clang::QualType Element, const clang::ASTContext &Context,
            Editor &Edits);

  clang::QualType element() const { return Element; }
  /// The element comes from a template of types, and so does the new struct.
  bool isTemplate() const { return Template != nullptr; }
  /// Any instantiation of that template counts.
  bool isElement(clang::QualType Type) const;
  std::string spell(clang::QualType Type) const;
  llvm::ArrayRef<Column> columns() const { return Columns; }
  /// Whether a part of the element with this type is more than one column.
  bool isSplit(clang::QualType Type) const;

  // Each adds a member function. `Path` names a nested struct, or is empty.
  std::string load(llvm::StringRef Path, clang::QualType Type);
  std::string store(llvm::StringRef Path, clang::QualType Type);
  std::string update(llvm::StringRef Path, clang::QualType Type);
  std::string hostCall(HostCall Kind, bool Async);
  void addOffset();
  void addNullTest();
  /// Adds the members that other units need.
  void adopt(llvm::ArrayRef<std::pair<std::string, std::string>> Others);
  /// Lets launches that still pass a pointer compile, though not link.
  void addPendingConversion();

  /// Writes the struct above the first of `Users`, or completes the one that an
  /// earlier fix wrote.
  void define(llvm::ArrayRef<const clang::Decl *> Users, Style Look);
  /// The same, after the element in its header. Tells `Shared` of both.
  void defineInHeader(SharedChange &Shared);
  /// What one of those users calls it.
  std::string nameIn(const clang::Decl *User) const;

private:
  void write(clang::SourceLocation Before, const std::string &Opening,
             const std::string &Closing, const clang::Decl *FirstUser,
             const Style &Look);
  std::string declareFields(const clang::RecordDecl *Record, unsigned Depth);
  void collect(clang::QualType Type, const std::string &Path, int64_t Offset);
  void addColumnTable();
  /// `Wanted`, changed so that no field has that name.
  std::string unused(std::string Wanted) const;
  std::string accessor(std::string Verb, llvm::StringRef Path) const;
  std::string forEachColumn(llvm::StringRef Path, const char *Format) const;

  clang::QualType Element;
  const clang::ClassTemplateDecl *Template = nullptr;
  const clang::ASTContext &Context;
  Editor &Edits;
  std::vector<Column> Columns;
  const clang::DeclContext *Scope = nullptr;
  std::string StructName;
  // These texts are for `Style::adapt`, with `$` for the struct's name.
  std::string Fields;
  llvm::MapVector<std::string, std::string, std::map<std::string, unsigned>>
      Members;
};

} // namespace cudalint

#endif
