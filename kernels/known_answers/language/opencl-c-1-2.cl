/*!
[config]
name: OpenCL C 1.2: its version macro, popcount, static and extern
clc_version_min: 12
clc_version_max: 12

[test]
kernel_name: opencl_c_12
global_size: 128 1 1
local_size: NULL
arg_in: 0 buffer uint[128] repeat 0 1 2 3 0x7fffffff 0x80000000 0xffffffff 0x9e3779b9 1000 0x12345678 77 \
    0xdeadbeef 0xf00d
arg_out: 1 buffer uint[128] repeat 120
arg_out: 2 buffer uint[128] repeat 32 131 131 230 3101 131 3200 2012 626 1319 428 2408 725
arg_out: 3 buffer uint[128] repeat 3 11 7 15 2055 3 2055 891 2003 1267 163 1511 35
!*/

static constant uint offsets[2] = {3, 9};
extern uint doubled(uint x);

static uint2 bits_and_gaps(uint x) { return popcount((uint2)(x, ~x)); }

kernel void opencl_c_12(global const uint* in, global uint* version, global uint* counted, global uint* linked) {
  size_t i = get_global_id(0);
  uint x = in[i];
  version[i] = __OPENCL_C_VERSION__;
  counted[i] = bits_and_gaps(x).x * 100 + bits_and_gaps(x).y;
  linked[i] = doubled(x & 1023) + offsets[x & 1];
}

uint doubled(uint x) { return (uint)ldexp((float)x, 1); }
