/*!
[config]
name: OpenCL C 2.0: generic pointers, program-scope variables, atomics and work-group functions
clc_version_min: 20
clc_version_max: 20

[test]
kernel_name: opencl_c_20
dimensions: 2
global_size: 4 32 1
local_size: 4 4 1
arg_in: 0 buffer uint[128] repeat 0 1 2 3 0x7fffffff 0x80000000 0xffffffff 0x9e3779b9 1000 0x12345678 77 \
    0xdeadbeef 0xf00d 4 96 0x5000
arg_out: 1 buffer uint[128] repeat 200
arg_out: 2 buffer uint[128] repeat 72 50 41 50 50 71 50 50 43 43 50 50 50 42 45 52
arg_out: 3 buffer uint[128] repeat 0 97 9 6 0x5eadbeee 0x80000007 0xfffffffe 0x3c6ef372 0x9e377da1 \
    0x2468acf0 84 0xdeadbef6 0xf010 6 192 0x5007
arg_out: 4 buffer uint[128] repeat 0x8f1ad3ca
arg_out: 5 buffer uint[128] repeat 0 1 3 6 0x80000005 5 4 0x9e3779bd 0x9e377da5 0xb06bd41d 0xb06bd46a \
    0x8f199359 0x8f1a8366 0x8f1a836a 0x8f1a83ca 0x8f1ad3ca

[test]
name: A last group that is smaller than the others
kernel_name: remainder_group
global_size: 10 1 1
local_size: 4 1 1
arg_out: 0 buffer uint[10] 3440 3441 3442 3443 3440 3441 3442 3443 3420 3421
!*/

global uint offsets[2] = {40, 50};

uint fetch(const uint* anywhere) { return *anywhere; }

kernel void opencl_c_20(global const uint* in, global uint* version, global uint* trailing_zeros,
                        global uint* through_generic, global uint* atomic_sum, global uint* scanned) {
  local uint shared[16];
  local atomic_uint total;
  size_t i = get_global_linear_id(), lane = get_local_linear_id();
  uint x = in[i], seven = 7;
  version[i] = __OPENCL_C_VERSION__;
  trailing_zeros[i] = ctz(x) + offsets[x & 1];
  shared[lane] = x;
  if (lane == 0) atomic_init(&total, 0);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  const uint* places[3] = {in + i, shared + 15 - lane, &seven};
  through_generic[i] = fetch(places[x % 3]) + *to_global(places[0]);
  const uint before = atomic_fetch_add(&total, x);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  // Some work-item was the first.
  atomic_sum[i] = work_group_any(before == 0) ? atomic_load(&total) : 0;
  scanned[i] = work_group_scan_inclusive_add(x);
}

kernel void remainder_group(global uint* sizes) {
  sizes[get_global_id(0)] =
      1000 * get_num_groups(0) + 100 * get_enqueued_local_size(0) + 10 * get_local_size(0) + get_local_id(0);
}
