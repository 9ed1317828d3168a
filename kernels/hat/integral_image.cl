#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
typedef struct Hits_s { int length; int count; int array[1]; } Hits_t;

// Running sums along each row or each column of a square image.
HAT_KERNEL void integrate(HAT_GLOBAL_MEM S32Array2D_t* image, int lineStride, int pixelStride) {
  int sum = 0;
  for (int i = 0; i < image->width; i = i + 1) {
    long at = (long)HAT_GIX * lineStride + i * pixelStride;
    sum = sum + image->array[at];
    image->array[at] = sum;
  }
}

// Lists the square windows that are brighter than a threshold, each by the pixel before its first corner.
HAT_KERNEL void findBright(HAT_GLOBAL_MEM S32Array2D_t* integral, HAT_GLOBAL_MEM Hits_t* hits, int side, int threshold) {
  int top = HAT_GIY * integral->width + HAT_GIX;
  int bottom = top + side * integral->width;
  int sum = integral->array[(long)(bottom + side)] - integral->array[(long)bottom] -
            integral->array[(long)(top + side)] + integral->array[(long)top];
  if (sum > threshold) {
    int slot = atomic_inc(&hits->count);
    if (slot < hits->length) {
      hits->array[(long)slot] = top;
    }
  }
}
