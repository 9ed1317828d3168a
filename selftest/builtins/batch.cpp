#include "selftest/builtins/batch.hpp"

#include <bit>

#include "scanner/base/text.hpp"
#include "selftest/builtins/miss.hpp"
#include "selftest/builtins/source.hpp"

namespace hat::builtins {
namespace {

using Batch = std::span<const Check>;

constexpr std::size_t largest_batch_group = 64;

/// Enough work-items for every sample. An even number of groups keeps every array aligned for a long16.
std::size_t items_for(const Check& check) {
  constexpr std::size_t step = 2 * largest_batch_group;
  return (check.samples->count + step - 1) / step * step;
}

std::size_t bytes_of(const Operand& operand, std::size_t items) {
  return items * operand.stored() * operand.type->size;
}

/// How many of the checks go into the next kernel.
std::size_t batch_size(Batch checks, const Session& session) {
  // Compilers that unroll vectors take time by the lane, and must finish within a step's deadline.
  const int most_lanes = session.settings.level == Level::full && !session.traits.is_cpu ? 160 : 4096;
  const std::uint64_t most_bytes = std::min<std::uint64_t>(session.traits.max_allocation, 64 << 20);
  // llvmpipe's compile time grows with the square of a kernel's size.
  const std::size_t most_checks = contains(session.device.getInfo<CL_DEVICE_NAME>(), "llvmpipe") ? 12 : 400;
  std::size_t count = 0;
  std::size_t items = 0;
  std::size_t bytes_each = 0;
  int lanes = 0;
  for (const Check& check : checks.first(std::min(checks.size(), most_checks))) {
    items = std::max(items, items_for(check));
    lanes += check.width();
    bytes_each += bytes_of(check.result, 1);
    for (const auto& argument : check.arguments) bytes_each += bytes_of(argument, 1);
    if (count > 0 && (lanes > most_lanes || items * bytes_each > most_bytes)) break;
    ++count;
  }
  return count;
}

std::size_t group_size(const Session& session, const cl::Kernel& kernel) {
  // A CPU that prefers wide vectors leaves it to the source to use them, so a larger group would run much
  // the same code there, and take a quarter longer to compile.
  if (session.settings.level != Level::full && session.traits.is_cpu &&
      device_info_or_zero<cl_uint>(session.device, CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT) >= 8) {
    return 1;
  }
  return std::bit_floor(std::clamp<std::size_t>(session.largest_group(kernel), 1, largest_batch_group));
}

void append_inputs(std::vector<std::byte>& buffer, const Check& check, std::size_t argument,
                   std::size_t items) {
  const Operand& operand = check.arguments[argument];
  buffer.resize(buffer.size() + bytes_of(operand, items));
  const auto array = std::span(buffer).last(bytes_of(operand, items));
  for (std::size_t item = 0; item < items; ++item) {
    for (int lane = 0; lane < operand.lanes; ++lane) {
      store_bits(*operand.type, array, item * operand.stored() + lane, check.input(item, argument, lane));
    }
  }
}

Miss compare(const Check& check, std::span<const std::byte> array, std::size_t items) {
  Miss miss{.check = &check, .total = items * check.result.lanes};
  for (std::size_t item = 0; item < items; ++item) {
    for (int lane = 0; lane < check.result.lanes; ++lane) {
      const Bits actual = load_bits(*check.result.type, array, item * check.result.stored() + lane);
      if (check.expected(item, lane).allowed.contains(actual)) continue;
      const Harm harm = harm_of(check, item, lane, actual);
      if (miss.wrong++ > 0 && harm <= miss.harm) continue;
      std::tie(miss.item, miss.lane, miss.actual, miss.harm) = std::tie(item, lane, actual, harm);
    }
  }
  return miss;
}

class CheckRun {
 public:
  explicit CheckRun(Session& session) : session_(session) {}

  void run(Batch batch) {
    // A compiler that refuses everything is not worth a search for every culprit.
    const std::size_t most_culprits = session_.settings.level == Level::full ? 16 : 3;
    if (unbuilt_.size() >= most_culprits) {
      untried_ += batch.size();
      return;
    }
    try {
      return run_kernel(batch);
    } catch (const BuildFailure& failure) {
      if (batch.size() == 1) return note_unbuilt(batch[0], failure);
    } catch (const cl::Error& error) {
      // A small device may find the kernel too large only when it is launched.
      if (batch.size() == 1 || error.err() != CL_OUT_OF_RESOURCES) throw;
    }
    run(batch.first(batch.size() / 2));
    run(batch.subspan(batch.size() / 2));
  }

  void conclude(std::size_t checks) {
    TestResult& result = session_.result;
    const auto own_feature = result.feature;
    if (!misses_.empty()) report_misses(result, std::move(misses_));
    if (!unbuilt_.empty()) {
      result.status = Status::fail;
      result.feature = own_feature;
      result.message = fmt::format(
          "clBuildProgram fails with {} for {}{}{}{}", result.error.value_or(""), fmt::join(unbuilt_, "; "),
          untried_ > 0 ? fmt::format("; {} not tried", count_of(untried_, "other call")) : "",
          result.message.empty() ? "" : "\n", result.message);
    }
    if (!result.failed())
      result.message = fmt::format("{}, {} results", count_of(checks, "overload"), compared_);
  }

 private:
  void run_kernel(Batch batch) {
    std::size_t items = 0;
    for (const Check& check : batch) items = std::max(items, items_for(check));
    std::vector<std::byte> inputs;
    std::size_t output_size = 0;
    std::vector<std::string> places;
    for (const Check& check : batch) {
      for (std::size_t i = 0; i < check.arguments.size(); ++i) {
        places.push_back(fmt::format("in + {}", inputs.size()));
        append_inputs(inputs, check, i, items);
      }
      places.push_back(fmt::format("out + {}", output_size));
      output_size += bytes_of(check.result, items);
    }
    const std::string name = "check_" + replace_all(replace_all(session_.result.id, ".", "_"), "-", "_");
    const cl::Program program = session_.build(
        pragmas_of(batch) + piece("kernel", {{"$NAME", name}, {"$BODY", kernel_body(batch, places)}}));
    const cl::Buffer in = session_.upload(inputs);
    const cl::Buffer out = session_.output<std::byte>(output_size);
    const cl::Kernel kernel = session_.kernel(program, name, in, out);
    const std::size_t group = group_size(session_, kernel);
    session_.run(kernel, items, group);
    const auto outputs = session_.download<std::byte>(out, output_size);

    announce("checking the result");
    std::span rest(outputs);
    for (const Check& check : batch) {
      Miss miss = compare(check, rest, items);
      rest = rest.subspan(bytes_of(check.result, items));
      compared_ += miss.total;
      miss.group_size = group;
      if (miss.wrong > 0) misses_.push_back(miss);
    }
  }

  void note_unbuilt(const Check& check, const BuildFailure& failure) {
    unbuilt_.push_back(label_of(check));
    TestResult& result = session_.result;
    if (result.build_log) return;
    result.step = "clBuildProgram";
    result.error = error_name(failure.code);
    result.build_log = failure.log;
  }

  Session& session_;
  std::vector<Miss> misses_;
  std::vector<std::string> unbuilt_;
  std::size_t untried_ = 0;
  std::size_t compared_ = 0;
};

}  // namespace

Bits poison_of(const ScalarType& type) {
  return ~Bits{0} / 0xff * poison_byte & type.mask();
}

void run_checks(Session& session, Checks checks) {
  // Scalars first, so that a fault is told at its narrowest width.
  std::stable_sort(checks.begin(), checks.end(),
                   [](const Check& a, const Check& b) { return a.width() < b.width(); });
  CheckRun run(session);
  for (Batch rest(checks); !rest.empty();) {
    const std::size_t size = batch_size(rest, session);
    run.run(rest.first(size));
    rest = rest.subspan(size);
  }
  run.conclude(checks.size());
}

}  // namespace hat::builtins
