// A group of 16 x 16 shares a tile of each matrix.
#define TILE 16
typedef struct Tile_s { float array[TILE * TILE]; } Tile_t;

HAT_KERNEL void matmul(HAT_GLOBAL_MEM F32ArrayPadded_t* a, HAT_GLOBAL_MEM F32ArrayPadded_t* b,
                       HAT_GLOBAL_MEM F32ArrayPadded_t* c, int size) {
  HAT_LOCAL_MEM Tile_t tileA;
  HAT_LOCAL_MEM Tile_t tileB;
  int x = HAT_LIX;
  int y = HAT_LIY;
  int row = HAT_GIY;
  int column = HAT_GIX;
  float sum = 0.0f;
  for (int first = 0; first < size; first = first + TILE) {
    tileA.array[(long)(y * TILE + x)] = a->array[(long)(row * size + first + x)];
    tileB.array[(long)(y * TILE + x)] = b->array[(long)((first + y) * size + column)];
    HAT_BARRIER;
    for (int k = 0; k < TILE; k = k + 1) {
      sum = sum + tileA.array[(long)(y * TILE + k)] * tileB.array[(long)(k * TILE + x)];
    }
    HAT_BARRIER;
  }
  c->array[(long)(row * size + column)] = sum;
}
