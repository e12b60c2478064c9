#include "profile/project/python_record.h"

#include "profile/git/files.h"
#include "support/digest.h"

namespace paths_align::profile {
namespace {

std::string record_fields(std::string_view content) {
  const std::string digits = base64url_of(digest_of(Digest::sha256, content));
  return ",sha256=" + digits + "," + std::to_string(content.size());
}

}  // namespace

bool is_python_record(std::string_view path) { return path.ends_with(".dist-info/RECORD"); }

SplicedFile update_python_record(
    std::string content,
    const std::function<std::optional<Rewritten>(std::string_view path)>& rewritten) {
  SplicedFile record{std::move(content)};
  for (const git::Value& line : git::line_values(record.content)) {
    const std::size_t fields = line.text.rfind(",sha256=");
    if (fields == std::string::npos) continue;
    std::string_view path = std::string_view(line.text).substr(0, fields);
    if (path.starts_with('"')) path = path.substr(1, path.size() - 2);
    const std::optional<Rewritten> file = rewritten(path);
    if (file && line.text.ends_with(record_fields(file->before)))
      record.splices[line.begin + fields] = {line.end, record_fields(file->after)};
  }
  return record;
}

}  // namespace paths_align::profile
