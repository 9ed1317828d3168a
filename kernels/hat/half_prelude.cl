// What HAT adds for F16. Older versions add it to every program, whatever the device.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef struct F16_s { half value; } F16_t;
typedef struct F16Impl_s { half value; } F16Impl_t;
typedef struct F16Array_s { int length; F16Impl_t array[1]; } F16Array_t;
#define F16_OF(number) ((F16_t){number})
#define MAX_HAT(a, b) ((a).value > (b).value ? (a) : (b))
#define MIN_HAT(a, b) ((a).value < (b).value ? (a) : (b))
