// A work-item for each row.
HAT_KERNEL void matmul(HAT_GLOBAL_MEM F32ArrayPadded_t* a, HAT_GLOBAL_MEM F32ArrayPadded_t* b,
                       HAT_GLOBAL_MEM F32ArrayPadded_t* c, int size) {
  int row = HAT_GIX;
  for (int column = 0; column < size; column = column + 1) {
    float sum = 0.0f;
    for (int k = 0; k < size; k = k + 1) {
      sum = sum + a->array[(long)(row * size + k)] * b->array[(long)(k * size + column)];
    }
    c->array[(long)(row * size + column)] = sum;
  }
}
