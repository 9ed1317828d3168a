/*!
[config]
name: OpenCL C 1.1: three-vectors, shuffle and integer clamp
clc_version_min: 11
clc_version_max: 11

[test]
kernel_name: opencl_c_11
global_size: 128 1 1
local_size: NULL
arg_in: 0 buffer uint[128] repeat 0 1 2 3 0x7fffffff 0x80000000 0xffffffff 0x9e3779b9 1000 0x12345678 77 \
    0xdeadbeef 0xf00d
arg_out: 1 buffer uint[128] repeat 52 59 66 73 0x8000002d 0x80000034 45 0x53845443 7052 0x7f6e5d7c 591 \
    0x16c038bd 0x6908f
arg_out: 2 buffer uint[128] repeat 1010 2010 3010 4010 4040 1010 4040 2030 1030 1030 2040 4040 2040
arg_out: 3 buffer uint[128] repeat 0 1 2 3 500 0xfffffffb 0xffffffff 0xfffffffb 500 500 77 0xfffffffb \
    500
!*/

kernel void opencl_c_11(global const uint* in, global uint* three_vector, global uint* shuffled,
                        global uint* clamped) {
  size_t i = get_global_id(0) - get_global_offset(0);
  uint x = in[i];
  uint3 v = (uint3)(x, x, 0) * (uint3)(1, 2, 3) + (uint3)(1, 0, 7);
  three_vector[i] = v.x + 3 * v.y + 5 * v.z + (uint)sizeof v;
  uint2 picked = shuffle((uint4)(10, 20, 30, 40), (uint2)(x, x >> 2));
  shuffled[i] = picked.x * 100 + picked.y;
  clamped[i] = clamp(as_int(x), -5, 500);
}
