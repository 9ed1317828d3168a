/*!
[config]
name: The predefined constants, literals, and expressions that the compiler works out
clc_version_min: 11
clc_version_max: 12

[test]
kernel_name: constants
arg_out: 0 buffer float[13] 0x1.5bf0a8p+1 0x1.715476p+0 0x1.bcb7b2p-2 0x1.62e43p-1 0x1.26bb1cp+1 0x1.921fb6p+1 \
    0x1.921fb6p+0 0x1.921fb6p-1 0x1.45f306p-2 0x1.45f306p-1 0x1.20dd76p+0 0x1.6a09e6p+0 0x1.6a09e6p-1
arg_out: 1 buffer uint[9] 0x7f7fffff 0x7f7fffff 0x00800000 0x34000000 0x7f800000 0x7f800000 0x80000000 0x3dcccccd \
    0x4b800000
arg_out: 2 buffer int[19] 6 24 38 128 -37 -125 2 8 127 -128 127 -128 255 32767 -32768 65535 2147483647 -2147483648 -1
arg_out: 3 buffer int[14] 1 1 4 16 -3 -1 -2 1 0 -1 -1 64 32 -4
!*/

typedef struct {
  char first;
  int second __attribute__((aligned(32)));
} Spaced;

kernel void constants(global float* mathematical, global float* floats, global int* limits, global int* folded) {
  const float numbers[] = {M_E_F,    M_LOG2E_F, M_LOG10E_F, M_LN2_F,      M_LN10_F,  M_PI_F,     M_PI_2_F,
                           M_PI_4_F, M_1_PI_F,  M_2_PI_F,   M_2_SQRTPI_F, M_SQRT2_F, M_SQRT1_2_F};
  const float extremes[] = {FLT_MAX, MAXFLOAT, FLT_MIN, FLT_EPSILON, INFINITY, HUGE_VALF, -0.0f, 0.1f, 16777217.0f};
  const int bounds[] = {FLT_DIG,  FLT_MANT_DIG, FLT_MAX_10_EXP, FLT_MAX_EXP, FLT_MIN_10_EXP, FLT_MIN_EXP, FLT_RADIX,
                        CHAR_BIT, CHAR_MAX,     CHAR_MIN,       SCHAR_MAX,   SCHAR_MIN,      UCHAR_MAX,   SHRT_MAX,
                        SHRT_MIN, USHRT_MAX,    INT_MAX,        INT_MIN,     as_int(UINT_MAX)};
  Spaced spaced;
  const int results[] = {isnan(NAN), vec_step(char), vec_step(float3), vec_step(short16), -7 / 2, -7 % 2, (int)-2.9f,
                         -1 < 1, -1 < 1u, (char)255, ((int2)(1) == (int2)(1)).y, sizeof(Spaced),
                         (char*)&spaced.second - &spaced.first, -7 >> 1};
  for (int i = 0; i < 13; ++i) mathematical[i] = numbers[i];
  for (int i = 0; i < 9; ++i) floats[i] = extremes[i];
  for (int i = 0; i < 19; ++i) limits[i] = bounds[i];
  for (int i = 0; i < 14; ++i) folded[i] = results[i];
}
