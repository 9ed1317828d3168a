// Operations that OpenCL rounds correctly in double precision, one row of the output each, and a row of constants.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

__kernel void doubles(__global const double* as, __global const double* bs, __global double* output,
                      double argument) {
  const size_t i = get_global_id(0);
  const size_t n = get_global_size(0);
  const double a = as[i];
  const double b = bs[i];
  output[0 * n + i] = a + b;
  output[1 * n + i] = a - b;
  output[2 * n + i] = a * b;
  output[3 * n + i] = a / b;
  output[4 * n + i] = sqrt(a);
  output[5 * n + i] = fma(a, b, argument);
  output[6 * n + i] = a * 0.1;
  output[7 * n + i] = a * 0x1p900;
  output[8 * n + i] = a - (double)(int)(a * 0x1p29) * 0x1p-29;
#if __OPENCL_VERSION__ >= 110
  const double constants[] = {M_E,    M_LOG2E, M_LOG10E,   M_LN2,   M_LN10,    M_PI,    M_PI_2,  M_PI_4,
                              M_1_PI, M_2_PI,  M_2_SQRTPI, M_SQRT2, M_SQRT1_2, DBL_MAX, DBL_MIN, DBL_EPSILON};
  output[9 * n + i] = constants[i % 16];
#endif
}
