HAT_KERNEL void saxpy(HAT_GLOBAL_MEM F32Array_t* x, HAT_GLOBAL_MEM F32ArrayPadded_t* y, float alpha) {
  int i = HAT_GIX;
  if (i < x->length) {
    y->array[(long)i] = alpha * x->array[(long)i] + y->array[(long)i];
  }
}
