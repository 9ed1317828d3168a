#pragma once

#include "scanner/opencl/session.hpp"

namespace hat {

/// A built-in test. It passes by returning; see session.hpp for the other ways out.
struct TestCase {
  TestInfo info;
  std::function<void(Session&)> run;
};

/// Skips the test unless the device has what it needs: require(session.traits.fp64, "double precision").
inline void require(bool available, std::string_view feature) {
  if (!available) throw TestSkipped("the device lacks " + std::string(feature));
}

/// The value for the run's level.
template <class T>
T by_level(const Session& session, T standard, T full) {
  return session.settings.level == Level::full ? full : standard;
}

}  // namespace hat
