#include "scanner/model/report.hpp"

namespace hat {

Json report_to_json(const Report& report) {
  return report;
}

Report report_from_json(const Json& json) {
  return json.get<Report>();
}

}  // namespace hat
