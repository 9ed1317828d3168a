/*!
[config]
name: Double precision is correctly rounded
require_device_extensions: cl_khr_fp64

[test]
kernel_name: doubles
global_size: 64 1 1
local_size: NULL
arg_in: 0 buffer double[192] repeat 0x1.3c0ca428c59fbp+0 0x1.e06522c8b909ap+0 -0x1.0000000000115p+1
arg_out: 1 buffer double[512] repeat 0x1.8e38e378bf54ap+1 -0x1.48b0fd3fe6d3ep-1 0x1.288a47dd59601p+1 0x1.50d793ffafe7fp-1 \
    0x1.1c71c706f8383p+0 0x1.44523eeaca75cp-2 0x1.f9add3746f65fp-4 0x1.3c0ca428c59fbp+900
!*/

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void doubles(global const double* in, global double* out) {
  in += 3 * get_global_id(0);
  out += 8 * get_global_id(0);
  const double a = in[0], b = in[1], c = in[2];
  out[0] = a + b;
  out[1] = a - b;
  out[2] = a * b;
  out[3] = a / b;
  out[4] = sqrt(a);
  out[5] = fma(a, b, c);
  out[6] = a * 0.1;
  out[7] = a * 0x1p900;
}
