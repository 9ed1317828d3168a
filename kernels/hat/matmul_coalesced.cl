// A work-item for each element. Neighbours have neighbouring columns, so their reads of b are adjacent.
HAT_KERNEL void matmul(HAT_GLOBAL_MEM F32ArrayPadded_t* a, HAT_GLOBAL_MEM F32ArrayPadded_t* b,
                       HAT_GLOBAL_MEM F32ArrayPadded_t* c, int size) {
  int row = HAT_GIY;
  int column = HAT_GIX;
  float sum = 0.0f;
  for (int k = 0; k < size; k = k + 1) {
    sum = sum + a->array[(long)(row * size + k)] * b->array[(long)(k * size + column)];
  }
  c->array[(long)(row * size + column)] = sum;
}
