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

[test]
name: The predefined constants
kernel_name: constants
arg_out: 0 buffer double[16] 0x1.5bf0a8b145769p+1 0x1.71547652b82fep+0 0x1.bcb7b1526e50ep-2 0x1.62e42fefa39efp-1 \
    0x1.26bb1bbb55516p+1 0x1.921fb54442d18p+1 0x1.921fb54442d18p+0 0x1.921fb54442d18p-1 \
    0x1.45f306dc9c883p-2 0x1.45f306dc9c883p-1 0x1.20dd750429b6dp+0 0x1.6a09e667f3bcdp+0 \
    0x1.6a09e667f3bcdp-1 0x1.fffffffffffffp+1023 0x1p-1022 0x1p-52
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

kernel void constants(global double* out) {
  const double all[] = {M_E,    M_LOG2E, M_LOG10E,   M_LN2,   M_LN10,    M_PI,    M_PI_2,  M_PI_4,
                        M_1_PI, M_2_PI,  M_2_SQRTPI, M_SQRT2, M_SQRT1_2, DBL_MAX, DBL_MIN, DBL_EPSILON};
  for (int i = 0; i < 16; ++i) out[i] = all[i];
}
