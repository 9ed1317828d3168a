// A work-item for each element. Neighbours have neighbouring rows, so their reads of a lie far apart.
HAT_KERNEL void matmul(HAT_GLOBAL_MEM F32ArrayPadded_t* a, HAT_GLOBAL_MEM F32ArrayPadded_t* b,
                       HAT_GLOBAL_MEM F32ArrayPadded_t* c, int size) {
  int row = HAT_GIX;
  int column = HAT_GIY;
  float sum = 0.0f;
  for (int k = 0; k < size; k = k + 1) {
    sum = sum + a->array[(long)(row * size + k)] * b->array[(long)(k * size + column)];
  }
  c->array[(long)(row * size + column)] = sum;
}
