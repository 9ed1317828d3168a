/*!
[config]
name: Arithmetic on halves whose results are exact
require_device_extensions: cl_khr_fp16

[test]
kernel_name: halves
global_size: 64 1 1
local_size: NULL
arg_in: 0 buffer half[256] repeat 1.5 2.25 7.0 0.625
arg_out: 1 buffer half[512] repeat 3.75 -0.75 3.375 4.5 2.25 5.0625 49.0 0.390625
!*/

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void halves(global const half* in, global half* out) {
  in += 4 * get_global_id(0);
  out += 8 * get_global_id(0);
  out[0] = in[0] + in[1];
  out[1] = in[0] - in[1];
  out[2] = in[0] * in[1];
  out[3] = (half)((float)in[0] * 3.0f);
  vstore4(vload4(0, in) * vload4(0, in), 1, out);
}
