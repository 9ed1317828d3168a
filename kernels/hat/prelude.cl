#define HAT_OPENCL
// The names that HAT's code generator puts ahead of every program. The kernels beside this file are written
// as it writes them: unsigned ids, indices cast to long, no const, no restrict, and arrays declared [1].
#ifndef NULL
#define NULL 0
#endif
#define HAT_FUNC
#define HAT_KERNEL __kernel
#define HAT_GLOBAL_MEM __global
#define HAT_LOCAL_MEM __local
#define HAT_GIX (get_global_id(0))
#define HAT_GIY (get_global_id(1))
#define HAT_GIZ (get_global_id(2))
#define HAT_GSX (get_global_size(0))
#define HAT_GSY (get_global_size(1))
#define HAT_GSZ (get_global_size(2))
#define HAT_LIX (get_local_id(0))
#define HAT_LIY (get_local_id(1))
#define HAT_LIZ (get_local_id(2))
#define HAT_LSX (get_local_size(0))
#define HAT_LSY (get_local_size(1))
#define HAT_LSZ (get_local_size(2))
#define HAT_BIX (get_group_id(0))
#define HAT_BIY (get_group_id(1))
#define HAT_BIZ (get_group_id(2))
#define HAT_BSX (get_num_groups(0))
#define HAT_BSY (get_num_groups(1))
#define HAT_BSZ (get_num_groups(2))
#define HAT_BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define VLOADN(lanes, element) vload##lanes(0, &(element))
#define VSTOREN(lanes, vector, element) vstore##lanes(vector, 0, &(element))
#define VECTOR_OF2(type, x, y) ((type)(x, y))
#define VECTOR_OF3(type, x, y, z) ((type)(x, y, z))
#define VECTOR_OF4(type, x, y, z, w) ((type)(x, y, z, w))

typedef char byte;
typedef char boolean;
typedef struct KernelContext_s { int dimensions; } KernelContext_t;
typedef struct S32Array_s { int length; int array[1]; } S32Array_t;
typedef struct F32Array_s { int length; float array[1]; } F32Array_t;
typedef struct F32ArrayPadded_s { int length; byte pad_k3Qzx[12]; float array[1]; } F32ArrayPadded_t;
typedef struct S32Array2D_s { int width; int height; int array[1]; } S32Array2D_t;
