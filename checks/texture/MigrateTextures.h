#ifndef CUDALINT_CHECKS_TEXTURE_MIGRATETEXTURES_H
#define CUDALINT_CHECKS_TEXTURE_MIGRATETEXTURES_H

#include "checks/analysis/Program.h"
#include "checks/rewrite/edit/Fix.h"
#include "checks/texture/TextureReferences.h"

namespace cudalint {

inline constexpr llvm::StringLiteral MigrateTextures = "migrate-textures";

/// Turns each reference into an object in a `__constant__` variable of the same
/// name, so that no kernel's signature changes. It takes all of a unit's
/// references or none, since one that is left keeps the unit from building.
RewriteResult migrateTextures(Program &Unit,
                              llvm::ArrayRef<TextureReference> References);

/// Why the references cannot be migrated. Empty if they can.
std::string migrationRefusal(Program &Unit,
                             llvm::ArrayRef<TextureReference> References);

} // namespace cudalint

#endif
