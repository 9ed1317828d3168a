// The older calling convention: a context comes first.
HAT_KERNEL void vectorAdd(HAT_GLOBAL_MEM KernelContext_t* kc, HAT_GLOBAL_MEM F32Array_t* a,
                          HAT_GLOBAL_MEM F32Array_t* b, HAT_GLOBAL_MEM F32Array_t* sums) {
  if (kc->dimensions == 1 && HAT_GIX < HAT_GSX) {
    sums->array[(long)HAT_GIX] = a->array[(long)HAT_GIX] + b->array[(long)HAT_GIX];
  }
}
