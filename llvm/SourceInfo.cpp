#include "SourceInfo.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace kokkos_clang {

std::string SourceInfo::location() const {
  return (sys::path::filename(File) + ":" + Twine(Line)).str();
}

static json::Value text(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

static json::Value toJSON(const Field &Part) {
  return json::Object{{"kind", static_cast<int>(Part.TheKind)},
                      {"name", text(Part.Name)},
                      {"offset", Part.Offset},
                      {"bytes", Part.Bytes},
                      {"referent", Part.Referent},
                      {"rank", Part.Rank},
                      {"layout", Part.Layout}};
}

static bool fromJSON(const json::Value &From, Field &Part, json::Path Where) {
  json::ObjectMapper Keys(From, Where);
  int Kind = 0;
  if (!Keys || !Keys.map("kind", Kind))
    return false;
  Part.TheKind = static_cast<Field::Kind>(Kind);
  return Keys.map("name", Part.Name) && Keys.map("offset", Part.Offset) &&
         Keys.map("bytes", Part.Bytes) && Keys.map("referent", Part.Referent) &&
         Keys.map("rank", Part.Rank) && Keys.map("layout", Part.Layout);
}

static json::Value toJSON(const ObjectLayout &Object) {
  return json::Object{{"bytes", Object.Bytes}, {"fields", Object.Fields}};
}

static bool fromJSON(const json::Value &From, ObjectLayout &Object,
                     json::Path Where) {
  json::ObjectMapper Keys(From, Where);
  return Keys && Keys.map("bytes", Object.Bytes) &&
         Keys.map("fields", Object.Fields);
}

static bool fromJSON(const json::Value &From, SourceInfo &Info,
                     json::Path Where) {
  json::ObjectMapper Keys(From, Where);
  return Keys && Keys.map("file", Info.File) && Keys.map("line", Info.Line) &&
         Keys.map("column", Info.Column) && Keys.map("name", Info.Name) &&
         Keys.map("library", Info.IsLibrary) &&
         Keys.map("objects", Info.Objects);
}

std::string toAnnotation(const SourceInfo &Info) {
  const json::Value Encoded =
      json::Object{{"file", text(Info.File)},   {"line", Info.Line},
                   {"column", Info.Column},     {"name", text(Info.Name)},
                   {"library", Info.IsLibrary}, {"objects", Info.Objects}};
  return formatv("{0}{1}", SourceAnnotation, Encoded);
}

Expected<SourceInfo> parseAnnotation(StringRef Annotation) {
  return json::parse<SourceInfo>(
      Annotation.drop_front(SourceAnnotation.size()));
}

} // namespace kokkos_clang
