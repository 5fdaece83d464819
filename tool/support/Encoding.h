// Sources are bytes in any encoding that extends ASCII. These functions deal
// with the rest, and with the one place where such an encoding shows.

#ifndef CUDALINT_TOOL_SUPPORT_ENCODING_H
#define CUDALINT_TOOL_SUPPORT_ENCODING_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace cudalint {

/// "UTF-16" or "UTF-32" if the bytes begin as such text does, with or without
/// a byte-order mark. Otherwise empty.
llvm::StringRef wideEncodingOf(llvm::StringRef Bytes);

/// Drops a byte-order mark, and converts UTF-16 and UTF-32 to UTF-8.
std::string decodeText(llvm::StringRef Bytes);

/// In GBK, Big5 and Shift JIS, a character's second byte can be a backslash. At
/// the end of a `//` comment, it would make the next line part of the comment.
/// Where that line is code, this puts a byte that no text holds in its place.
void maskTrailBytes(std::string &Source);

/// Restores those bytes in text that was copied from a masked source.
std::string unmaskTrailBytes(std::string Text);

} // namespace cudalint

#endif
