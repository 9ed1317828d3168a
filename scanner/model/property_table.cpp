// Queries of extensions are given by number, because which of them a release of the headers defines varies.
#include "scanner/model/property_table.hpp"

#include <algorithm>
#include <array>

#include "scanner/base/text.hpp"
#include "scanner/model/property_constants.hpp"

#define HAT_CORE(constant) #constant, constant

namespace hat {
namespace property_rows {
namespace {

using enum Encoding;
using enum Unit;

constexpr Availability since(int first_version, std::string_view or_extensions = "") {
  return {first_version, or_extensions};
}
constexpr Availability with(std::string_view extensions) {
  return {0, extensions};
}

constexpr Availability always;
constexpr Availability versioned = since(300, "cl_khr_extended_versioning");
constexpr Availability uuids = with("cl_khr_device_uuid");
constexpr Availability dot_products = with("cl_khr_integer_dot_product");
constexpr Availability external_memory = with("cl_khr_external_memory");
constexpr Availability semaphores = with("cl_khr_semaphore");
constexpr Availability external_semaphores = with("cl_khr_external_semaphore");
constexpr Availability nvidia = with("cl_nv_device_attribute_query");
constexpr Availability amd = with("cl_amd_device_attribute_query");
constexpr Availability amd_gpu{0, amd.extensions, true};
constexpr Availability intel_gpu{0, "cl_intel_device_attribute_query", true};
constexpr Availability intel_usm = with("cl_intel_unified_shared_memory");
constexpr Availability intel_sharing = with("cl_intel_simultaneous_sharing");
constexpr Availability intel_avc = with("cl_intel_device_side_avc_motion_estimation");
constexpr Availability arm_controls = with("cl_arm_scheduling_controls");

// clang-format off
constexpr Property of_platform[] = {
    {HAT_CORE(CL_PLATFORM_NAME), "Name", text},
    {HAT_CORE(CL_PLATFORM_VENDOR), "Vendor", text},
    {HAT_CORE(CL_PLATFORM_VERSION), "Version", text},
    {HAT_CORE(CL_PLATFORM_NUMERIC_VERSION), "Numeric version", version, none, versioned},
    {HAT_CORE(CL_PLATFORM_PROFILE), "Profile", text},
    {"CL_PLATFORM_ICD_SUFFIX_KHR", 0x0920, "Suffix of extension functions", text, none, with("cl_khr_icd")},
    {HAT_CORE(CL_PLATFORM_HOST_TIMER_RESOLUTION), "Host timer resolution", uint64, nanoseconds, since(210)},
    {"CL_PLATFORM_MAX_KEYS_AMD", 0x403C, "Most metadata keys (AMD)", size, none, with("cl_amd_object_metadata")},
    {"CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR", 0x2044, "External memory imports", choices32, none, external_memory, constants::memory_handles},
    {"CL_PLATFORM_SEMAPHORE_TYPES_KHR", 0x2036, "Semaphore types", choices32, none, semaphores, constants::semaphore_types},
    {"CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR", 0x2037, "Semaphore imports", choices32, none, external_semaphores, constants::semaphore_handles},
    {"CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", 0x2038, "Semaphore exports", choices32, none, external_semaphores, constants::semaphore_handles},
    {HAT_CORE(CL_PLATFORM_EXTENSIONS), "Extensions", text},
    {HAT_CORE(CL_PLATFORM_EXTENSIONS_WITH_VERSION), "Extensions, with versions", named_versions, none, versioned},
};

constexpr Property of_device[] = {
    // Identity
    {HAT_CORE(CL_DEVICE_NAME), "Name", text},
    {HAT_CORE(CL_DEVICE_TYPE), "Type", flags, none, always, constants::device_types},
    {HAT_CORE(CL_DEVICE_VENDOR), "Vendor", text},
    {HAT_CORE(CL_DEVICE_VENDOR_ID), "Vendor id", uint32, hexadecimal},
    {HAT_CORE(CL_DEVICE_VERSION), "Device version", text},
    {HAT_CORE(CL_DEVICE_NUMERIC_VERSION), "Numeric version", version, none, versioned},
    {HAT_CORE(CL_DRIVER_VERSION), "Driver version", text},
    {HAT_CORE(CL_DEVICE_PROFILE), "Profile", text},
    {HAT_CORE(CL_DEVICE_AVAILABLE), "Available", boolean},
    {HAT_CORE(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED), "Conformance suite passed", text, none, since(300)},
    {"CL_DEVICE_UUID_KHR", 0x106A, "Device UUID", identifier, none, uuids},
    {"CL_DRIVER_UUID_KHR", 0x106B, "Driver UUID", identifier, none, uuids},
    {"CL_DEVICE_LUID_VALID_KHR", 0x106C, "LUID is valid", boolean, none, uuids},
    {"CL_DEVICE_LUID_KHR", 0x106D, "LUID", identifier, none, uuids},
    {"CL_DEVICE_NODE_MASK_KHR", 0x106E, "Node mask", uint32, hexadecimal, uuids},
    {"CL_DEVICE_PCI_BUS_INFO_KHR", 0x410F, "PCI address", pci_address, none, with("cl_khr_pci_bus_info")},
    // Languages
    {HAT_CORE(CL_DEVICE_COMPILER_AVAILABLE), "Compiler", boolean},
    {HAT_CORE(CL_DEVICE_LINKER_AVAILABLE), "Linker", boolean, none, since(120)},
    {HAT_CORE(CL_DEVICE_OPENCL_C_VERSION), "OpenCL C version", text, none, since(110)},
    {"CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR", 0x105F, "OpenCL C numeric version", version, none, with("cl_khr_extended_versioning")},
    {HAT_CORE(CL_DEVICE_OPENCL_C_ALL_VERSIONS), "OpenCL C versions", named_versions, none, since(300)},
    {HAT_CORE(CL_DEVICE_OPENCL_C_FEATURES), "OpenCL C features", named_versions, none, since(300)},
    {"CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT", 0x4230, "C++ for OpenCL version", version, none, with("cl_ext_cxx_for_opencl")},
    {HAT_CORE(CL_DEVICE_IL_VERSION), "Intermediate languages", text, none, since(210, "cl_khr_il_program")},
    {HAT_CORE(CL_DEVICE_ILS_WITH_VERSION), "Intermediate languages, with versions", named_versions, none, versioned},
    {"CL_DEVICE_SPIR_VERSIONS", 0x40E0, "SPIR versions", text, none, with("cl_khr_spir")},
    {HAT_CORE(CL_DEVICE_BUILT_IN_KERNELS), "Built-in kernels", text, none, since(120)},
    {HAT_CORE(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION), "Built-in kernels, with versions", named_versions, none, versioned},
    // Execution
    {HAT_CORE(CL_DEVICE_MAX_COMPUTE_UNITS), "Compute units", uint32},
    {HAT_CORE(CL_DEVICE_MAX_CLOCK_FREQUENCY), "Clock", uint32, megahertz},
    {HAT_CORE(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS), "Work-item dimensions", uint32},
    {HAT_CORE(CL_DEVICE_MAX_WORK_ITEM_SIZES), "Most work-items in each dimension", size_list},
    {HAT_CORE(CL_DEVICE_MAX_WORK_GROUP_SIZE), "Largest work-group", size},
    {HAT_CORE(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE), "Preferred work-group multiple", size, none, since(300)},
    {HAT_CORE(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT), "Non-uniform work-groups", boolean, none, since(300)},
    {HAT_CORE(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT), "Work-group collectives", boolean, none, since(300)},
    {HAT_CORE(CL_DEVICE_MAX_NUM_SUB_GROUPS), "Most sub-groups in a work-group", uint32, none, since(210)},
    {HAT_CORE(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS), "Sub-groups progress independently", boolean, none, since(210)},
    {"CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR", 0x2035, "Most named barriers", uint32, none, with("cl_khr_subgroup_named_barrier")},
    {HAT_CORE(CL_DEVICE_EXECUTION_CAPABILITIES), "Execution capabilities", flags, none, always, constants::execution},
    {HAT_CORE(CL_DEVICE_MAX_PARAMETER_SIZE), "Largest argument list", size, bytes},
    {HAT_CORE(CL_DEVICE_PRINTF_BUFFER_SIZE), "printf buffer", size, bytes, since(120)},
    {HAT_CORE(CL_DEVICE_PROFILING_TIMER_RESOLUTION), "Profiling timer resolution", size, nanoseconds},
    {"CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR", 0x1076, "Kernel clocks", flags, none, with("cl_khr_kernel_clock"), constants::kernel_clocks},
    {"CL_DEVICE_TERMINATE_CAPABILITY_KHR", 0x2031, "Termination", flags, none, with("cl_khr_terminate_context"), constants::termination},
    {HAT_CORE(CL_DEVICE_PARTITION_MAX_SUB_DEVICES), "Most sub-devices", uint32, none, since(120)},
    {HAT_CORE(CL_DEVICE_PARTITION_PROPERTIES), "Partition types", choices_intptr, none, since(120), constants::partitions},
    {HAT_CORE(CL_DEVICE_PARTITION_AFFINITY_DOMAIN), "Partition affinity domains", flags, none, since(120), constants::affinity_domains},
    {"CL_DEVICE_PARTITION_TYPES_EXT", 0x4055, "Fission types", choices64, none, with("cl_ext_device_fission"), constants::fission_partitions},
    {"CL_DEVICE_AFFINITY_DOMAINS_EXT", 0x4056, "Fission affinity domains", choices64, none, with("cl_ext_device_fission"), constants::fission_domains},
    // Arithmetic
    {"CL_DEVICE_HALF_FP_CONFIG", 0x1033, "Half precision", flags, none, with("cl_khr_fp16"), constants::float_features},
    {HAT_CORE(CL_DEVICE_SINGLE_FP_CONFIG), "Single precision", flags, none, always, constants::float_features},
    {HAT_CORE(CL_DEVICE_DOUBLE_FP_CONFIG), "Double precision", flags, none, since(120, "cl_khr_fp64 cl_amd_fp64 cl_APPLE_fp64_basic_ops"), constants::float_features},
    {"CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR", 0x1073, "Integer dot products", flags, none, dot_products, constants::dot_product_inputs},
    {"CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR", 0x1074, "Accelerated 8-bit dot products", dot_product, none, dot_products},
    {"CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR", 0x1075, "Accelerated packed dot products", dot_product, none, dot_products},
    {HAT_CORE(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR), "Preferred char vector width", uint32},
    {HAT_CORE(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT), "Preferred short vector width", uint32},
    {HAT_CORE(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT), "Preferred int vector width", uint32},
    {HAT_CORE(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG), "Preferred long vector width", uint32},
    {HAT_CORE(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF), "Preferred half vector width", uint32, none, since(110)},
    {HAT_CORE(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT), "Preferred float vector width", uint32},
    {HAT_CORE(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE), "Preferred double vector width", uint32},
    {HAT_CORE(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR), "Native char vector width", uint32, none, since(110)},
    {HAT_CORE(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT), "Native short vector width", uint32, none, since(110)},
    {HAT_CORE(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT), "Native int vector width", uint32, none, since(110)},
    {HAT_CORE(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG), "Native long vector width", uint32, none, since(110)},
    {HAT_CORE(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF), "Native half vector width", uint32, none, since(110)},
    {HAT_CORE(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT), "Native float vector width", uint32, none, since(110)},
    {HAT_CORE(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE), "Native double vector width", uint32, none, since(110)},
    // Memory
    {HAT_CORE(CL_DEVICE_ADDRESS_BITS), "Address bits", uint32},
    {HAT_CORE(CL_DEVICE_ENDIAN_LITTLE), "Little-endian", boolean},
    {HAT_CORE(CL_DEVICE_GLOBAL_MEM_SIZE), "Global memory", uint64, bytes},
    {HAT_CORE(CL_DEVICE_MAX_MEM_ALLOC_SIZE), "Largest allocation", uint64, bytes},
    {HAT_CORE(CL_DEVICE_ERROR_CORRECTION_SUPPORT), "Error correction", boolean},
    {HAT_CORE(CL_DEVICE_HOST_UNIFIED_MEMORY), "Shares the host's memory", boolean, none, since(110)},
    {HAT_CORE(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE), "Global cache type", choice, none, always, constants::cache_types},
    {HAT_CORE(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE), "Global cache", uint64, bytes},
    {HAT_CORE(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE), "Global cache line", uint32, bytes},
    {HAT_CORE(CL_DEVICE_LOCAL_MEM_TYPE), "Local memory type", choice, none, always, constants::local_memory_types},
    {HAT_CORE(CL_DEVICE_LOCAL_MEM_SIZE), "Local memory", uint64, bytes},
    {HAT_CORE(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE), "Largest constant buffer", uint64, bytes},
    {HAT_CORE(CL_DEVICE_MAX_CONSTANT_ARGS), "Most constant arguments", uint32},
    {HAT_CORE(CL_DEVICE_MEM_BASE_ADDR_ALIGN), "Base address alignment", uint32, bits},
    {HAT_CORE(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE), "Alignment for any type", uint32, bytes},
    {HAT_CORE(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE), "Largest global variable", size, bytes, since(200)},
    {HAT_CORE(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE), "Preferred total of global variables", size, bytes, since(200)},
    {HAT_CORE(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT), "Generic address space", boolean, none, since(300)},
    {HAT_CORE(CL_DEVICE_SVM_CAPABILITIES), "Shared virtual memory", flags, none, since(200, "cl_amd_svm"), constants::svm},
    {"CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR", 0x204F, "External memory imports", choices32, none, external_memory, constants::memory_handles},
    {"CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR", 0x2052, "Imports taken as linear images", choices32, none, external_memory, constants::memory_handles},
    // Atomics
    {HAT_CORE(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES), "Atomic operations", flags, none, since(300), constants::atomics},
    {HAT_CORE(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES), "Atomic fences", flags, none, since(300), constants::atomics},
    {HAT_CORE(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT), "Preferred SVM atomic alignment", uint32, bytes, since(200)},
    {HAT_CORE(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT), "Preferred global atomic alignment", uint32, bytes, since(200)},
    {HAT_CORE(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT), "Preferred local atomic alignment", uint32, bytes, since(200)},
    {"CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT", 0x4233, "Half atomics", flags, none, with("cl_ext_float_atomics"), constants::float_atomics},
    {"CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT", 0x4231, "Float atomics", flags, none, with("cl_ext_float_atomics"), constants::float_atomics},
    {"CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT", 0x4232, "Double atomics", flags, none, with("cl_ext_float_atomics"), constants::float_atomics},
    {"CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT", 0x4032, "Most atomic counters", uint32, none, with("cl_ext_atomic_counters_32 cl_ext_atomic_counters_64")},
    // Images and pipes
    {HAT_CORE(CL_DEVICE_IMAGE_SUPPORT), "Images", boolean},
    {HAT_CORE(CL_DEVICE_MAX_SAMPLERS), "Most samplers", uint32},
    {HAT_CORE(CL_DEVICE_MAX_READ_IMAGE_ARGS), "Most read-only images", uint32},
    {HAT_CORE(CL_DEVICE_MAX_WRITE_IMAGE_ARGS), "Most write-only images", uint32},
    {HAT_CORE(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS), "Most read-write images", uint32, none, since(200)},
    {HAT_CORE(CL_DEVICE_IMAGE2D_MAX_WIDTH), "Largest 2D image width", size, pixels},
    {HAT_CORE(CL_DEVICE_IMAGE2D_MAX_HEIGHT), "Largest 2D image height", size, pixels},
    {HAT_CORE(CL_DEVICE_IMAGE3D_MAX_WIDTH), "Largest 3D image width", size, pixels},
    {HAT_CORE(CL_DEVICE_IMAGE3D_MAX_HEIGHT), "Largest 3D image height", size, pixels},
    {HAT_CORE(CL_DEVICE_IMAGE3D_MAX_DEPTH), "Largest 3D image depth", size, pixels},
    {HAT_CORE(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE), "Largest image from a buffer", size, pixels, since(120)},
    {HAT_CORE(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE), "Most images in an array", size, none, since(120)},
    {HAT_CORE(CL_DEVICE_IMAGE_PITCH_ALIGNMENT), "Image pitch alignment", uint32, pixels, since(200, "cl_khr_image2d_from_buffer")},
    {HAT_CORE(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT), "Image base alignment", uint32, pixels, since(200, "cl_khr_image2d_from_buffer")},
    {HAT_CORE(CL_DEVICE_PIPE_SUPPORT), "Pipes", boolean, none, since(300)},
    {HAT_CORE(CL_DEVICE_MAX_PIPE_ARGS), "Most pipe arguments", uint32, none, since(200)},
    {HAT_CORE(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS), "Most active pipe reservations", uint32, none, since(200)},
    {HAT_CORE(CL_DEVICE_PIPE_MAX_PACKET_SIZE), "Largest pipe packet", uint32, bytes, since(200)},
    // Queues
    {HAT_CORE(CL_DEVICE_QUEUE_PROPERTIES), "Queue properties", flags, none, always, constants::queue_properties},
    {HAT_CORE(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES), "Host queue properties", flags, none, since(200), constants::queue_properties},
    {HAT_CORE(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES), "Device-side enqueue", flags, none, since(300), constants::device_enqueue},
    {HAT_CORE(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES), "Device queue properties", flags, none, since(200), constants::queue_properties},
    {HAT_CORE(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE), "Preferred device queue size", uint32, bytes, since(200)},
    {HAT_CORE(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE), "Largest device queue", uint32, bytes, since(200)},
    {HAT_CORE(CL_DEVICE_MAX_ON_DEVICE_QUEUES), "Most device queues", uint32, none, since(200)},
    {HAT_CORE(CL_DEVICE_MAX_ON_DEVICE_EVENTS), "Most device events", uint32, none, since(200)},
    {HAT_CORE(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC), "Prefers user sync for interop", boolean, none, since(120)},
    {"CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR", 0x12A9, "Command buffers", flags, none, with("cl_khr_command_buffer"), constants::command_buffers},
    {"CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR", 0x12AA, "Command buffers require", flags, none, with("cl_khr_command_buffer"), constants::queue_properties},
    {"CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR", 0x12B0, "Mutable dispatch", flags, none, with("cl_khr_command_buffer_mutable_dispatch"), constants::mutable_dispatch},
    {"CL_DEVICE_SEMAPHORE_TYPES_KHR", 0x204C, "Semaphore types", choices32, none, semaphores, constants::semaphore_types},
    {"CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR", 0x204D, "Semaphore imports", choices32, none, external_semaphores, constants::semaphore_handles},
    {"CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", 0x204E, "Semaphore exports", choices32, none, external_semaphores, constants::semaphore_handles},
    // NVIDIA
    {"CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", 0x4000, "Compute capability, major (NVIDIA)", uint32, none, nvidia},
    {"CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", 0x4001, "Compute capability, minor (NVIDIA)", uint32, none, nvidia},
    {"CL_DEVICE_REGISTERS_PER_BLOCK_NV", 0x4002, "Registers in a block (NVIDIA)", uint32, none, nvidia},
    {"CL_DEVICE_WARP_SIZE_NV", 0x4003, "Warp size (NVIDIA)", uint32, none, nvidia},
    {"CL_DEVICE_GPU_OVERLAP_NV", 0x4004, "Copies while it computes (NVIDIA)", boolean, none, nvidia},
    {"CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV", 0x4007, "Copy engines (NVIDIA)", uint32, none, nvidia},
    {"CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV", 0x4005, "Kernel watchdog (NVIDIA)", boolean, none, nvidia},
    {"CL_DEVICE_INTEGRATED_MEMORY_NV", 0x4006, "Integrated memory (NVIDIA)", boolean, none, nvidia},
    {"CL_DEVICE_PCI_DOMAIN_ID_NV", 0x400A, "PCI domain (NVIDIA)", uint32, none, nvidia},
    {"CL_DEVICE_PCI_BUS_ID_NV", 0x4008, "PCI bus (NVIDIA)", uint32, none, nvidia},
    {"CL_DEVICE_PCI_SLOT_ID_NV", 0x4009, "PCI slot (NVIDIA)", uint32, none, nvidia},
    // AMD
    {"CL_DEVICE_BOARD_NAME_AMD", 0x4038, "Board name (AMD)", text, none, amd},
    {"CL_DEVICE_TOPOLOGY_AMD", 0x4037, "PCI address (AMD)", amd_topology, none, amd_gpu},
    {"CL_DEVICE_PCIE_ID_AMD", 0x4034, "PCI device id (AMD)", uint32, hexadecimal, amd_gpu},
    {"CL_DEVICE_GFXIP_MAJOR_AMD", 0x404A, "Graphics IP, major (AMD)", uint32, none, amd_gpu},
    {"CL_DEVICE_GFXIP_MINOR_AMD", 0x404B, "Graphics IP, minor (AMD)", uint32, none, amd_gpu},
    {"CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD", 0x4040, "SIMDs in a compute unit (AMD)", uint32, none, amd_gpu},
    {"CL_DEVICE_SIMD_WIDTH_AMD", 0x4041, "SIMD width (AMD)", uint32, none, amd_gpu},
    {"CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD", 0x4042, "SIMD instruction width (AMD)", uint32, none, amd_gpu},
    {"CL_DEVICE_WAVEFRONT_WIDTH_AMD", 0x4043, "Wavefront width (AMD)", uint32, none, amd_gpu},
    {"CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD", 0x4030, "Preferred work-group (AMD)", size, none, amd_gpu},
    {"CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD", 0x4031, "Largest work-group (AMD)", size, none, amd_gpu},
    {"CL_DEVICE_GLOBAL_FREE_MEMORY_AMD", 0x4039, "Free memory, largest block (AMD)", size_list, kibibytes, amd_gpu},
    {"CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD", 0x4044, "Memory channels (AMD)", uint32, none, amd_gpu},
    {"CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD", 0x4045, "Banks in a channel (AMD)", uint32, none, amd_gpu},
    {"CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD", 0x4046, "Bank width (AMD)", uint32, bytes, amd_gpu},
    {"CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD", 0x4047, "Local memory of a compute unit (AMD)", uint32, bytes, amd_gpu},
    {"CL_DEVICE_LOCAL_MEM_BANKS_AMD", 0x4048, "Local memory banks (AMD)", uint32, none, amd_gpu},
    {"CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD", 0x4033, "Preferred constant buffer (AMD)", size, bytes, amd_gpu},
    {"CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD", 0x4049, "Thread trace (AMD)", boolean, none, amd_gpu},
    {"CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD", 0x404C, "Asynchronous queues (AMD)", uint32, none, amd_gpu},
    {"CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD", 0x404D, "Most real-time queues (AMD)", uint32, none, amd_gpu},
    {"CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD", 0x404E, "Most real-time compute units (AMD)", uint32, none, amd_gpu},
    {"CL_DEVICE_PROFILING_TIMER_OFFSET_AMD", 0x4036, "Profiling timer offset (AMD)", uint64, nanoseconds, amd},
    {"CL_DEVICE_NUM_P2P_DEVICES_AMD", 0x4088, "Peer-to-peer devices (AMD)", uint32, none, with("cl_amd_copy_buffer_p2p")},
    // Intel
    {"CL_DEVICE_IP_VERSION_INTEL", 0x4250, "IP version (Intel)", version, none, intel_gpu},
    {"CL_DEVICE_ID_INTEL", 0x4251, "PCI device id (Intel)", uint32, hexadecimal, intel_gpu},
    {"CL_DEVICE_NUM_SLICES_INTEL", 0x4252, "Slices (Intel)", uint32, none, intel_gpu},
    {"CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL", 0x4253, "Sub-slices in a slice (Intel)", uint32, none, intel_gpu},
    {"CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL", 0x4254, "EUs in a sub-slice (Intel)", uint32, none, intel_gpu},
    {"CL_DEVICE_NUM_THREADS_PER_EU_INTEL", 0x4255, "Threads in an EU (Intel)", uint32, none, intel_gpu},
    {"CL_DEVICE_FEATURE_CAPABILITIES_INTEL", 0x4256, "Features (Intel)", flags, none, intel_gpu, constants::intel_features},
    {"CL_DEVICE_SUB_GROUP_SIZES_INTEL", 0x4108, "Sub-group sizes (Intel)", size_list, none, with("cl_intel_required_subgroup_size")},
    {"CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL", 0x4190, "Host USM (Intel)", flags, none, intel_usm, constants::intel_shared_memory},
    {"CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL", 0x4191, "Device USM (Intel)", flags, none, intel_usm, constants::intel_shared_memory},
    {"CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL", 0x4192, "Single-device shared USM (Intel)", flags, none, intel_usm, constants::intel_shared_memory},
    {"CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL", 0x4193, "Cross-device shared USM (Intel)", flags, none, intel_usm, constants::intel_shared_memory},
    {"CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL", 0x4194, "System USM (Intel)", flags, none, intel_usm, constants::intel_shared_memory},
    {"CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL", 0x418B, "Queue families (Intel)", queue_families, none, with("cl_intel_command_queue_families"), constants::intel_queues},
    {"CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL", 0x417E, "Largest planar YUV width (Intel)", size, pixels, with("cl_intel_planar_yuv")},
    {"CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL", 0x417F, "Largest planar YUV height (Intel)", size, pixels, with("cl_intel_planar_yuv")},
    {"CL_DEVICE_NUM_SIMULTANEOUS_INTEROPS_INTEL", 0x4105, "Simultaneous interops (Intel)", uint32, none, intel_sharing},
    {"CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL", 0x4104, "Interop combinations (Intel)", uint32_list, hexadecimal, intel_sharing},
    {"CL_DEVICE_ME_VERSION_INTEL", 0x407E, "Motion estimation version (Intel)", uint32, none, with("cl_intel_advanced_motion_estimation")},
    {"CL_DEVICE_AVC_ME_VERSION_INTEL", 0x410B, "AVC motion estimation version (Intel)", uint32, none, intel_avc},
    {"CL_DEVICE_AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL", 0x410C, "AVC with texture samplers (Intel)", boolean, none, intel_avc},
    {"CL_DEVICE_AVC_ME_SUPPORTS_PREEMPTION_INTEL", 0x410D, "AVC with preemption (Intel)", boolean, none, intel_avc},
    // Arm, Qualcomm and Altera
    {"CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM", 0x40BF, "Core ids (Arm)", uint64, hexadecimal, with("cl_arm_core_id")},
    {"CL_DEVICE_JOB_SLOTS_ARM", 0x41E0, "Job slots (Arm)", uint32, hexadecimal, with("cl_arm_job_slot_selection")},
    {"CL_DEVICE_SVM_CAPABILITIES_ARM", 0x40B6, "Shared virtual memory (Arm)", flags, none, with("cl_arm_shared_virtual_memory"), constants::svm},
    {"CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM", 0x41E4, "Scheduling controls (Arm)", flags, none, arm_controls, constants::arm_scheduling},
    {"CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM", 0x41EB, "Register allocations (Arm)", uint32_list, none, arm_controls},
    {"CL_DEVICE_MAX_WARP_COUNT_ARM", 0x41EA, "Most warps (Arm)", uint32, none, arm_controls},
    {"CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM", 0x41EE, "Controlled termination (Arm)", flags, none, with("cl_arm_controlled_kernel_termination"), constants::arm_termination},
    {"CL_DEVICE_PAGE_SIZE_QCOM", 0x40A1, "Page size (Qualcomm)", size, bytes, with("cl_qcom_ext_host_ptr")},
    {"CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM", 0x40A0, "External memory padding (Qualcomm)", size, bytes, with("cl_qcom_ext_host_ptr")},
    {"CL_DEVICE_CORE_TEMPERATURE_ALTERA", 0x40F3, "Temperature (Altera)", uint32, celsius, with("cl_altera_device_temperature")},
    // Extensions
    {HAT_CORE(CL_DEVICE_EXTENSIONS), "Extensions", text},
    {HAT_CORE(CL_DEVICE_EXTENSIONS_WITH_VERSION), "Extensions, with versions", named_versions, none, versioned},
};
// clang-format on

}  // namespace
}  // namespace property_rows

std::string_view unit_symbol(Unit unit) {
  constexpr std::array symbols{"", "", "B", "KiB", "bits", "MHz", "ns", "pixels", "degrees C"};
  return symbols.at(static_cast<std::size_t>(unit));
}

bool Availability::holds(int version, std::string_view offered_extensions, bool is_gpu) const {
  if (gpu_only && !is_gpu) return false;
  if (since != 0 && std::max(version, 100) >= since) return true;
  const auto any = split(extensions);
  return std::any_of(any.begin(), any.end(), [&](auto name) { return has_word(offered_extensions, name); });
}

std::span<const Property> platform_properties() {
  return property_rows::of_platform;
}

std::span<const Property> device_properties() {
  return property_rows::of_device;
}

const Property* find_property(std::string_view name) {
  for (const auto table : {device_properties(), platform_properties()}) {
    for (const Property& property : table) {
      if (property.name == name) return &property;
    }
  }
  return nullptr;
}

}  // namespace hat
